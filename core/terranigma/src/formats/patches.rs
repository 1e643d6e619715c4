//! `terranigma-ips` and `terranigma-bps`: the patches in which hacks are shared.

use crate::generate;
use crate::listing::{self, Labels, asar, symbols};
use crate::model::patch::code::{self, HEADERED_ORIGIN, PatchCode};
use crate::model::patch::{bps, bps_maker, ips};
use crate::tables::patches;
use opproof_base::listing::{Lister, Parser};
use opproof_base::patch::{MadeFor, Patched, Patcher};
use opproof_base::{DecodeOption, Dice, Format, Info, Options, Result, Setting};

const OPTIONS: &[DecodeOption] =
    &[DecodeOption::Origin, DecodeOption::Entries, DecodeOption::CommandRows];

pub(crate) struct Ips;

pub(crate) struct Bps;

impl Format for Ips {
    type Value<'a> = ips::Ips<'a>;

    fn info() -> Info {
        let mut info = Info::new("terranigma-ips", "IPS patch: bytes to write at offsets", "ips");
        info.patterns = &["*.ips"];
        info.tables = vec![&patches::IPS];
        info.options = OPTIONS;
        info.exports = listing::EXPORTS;
        info.is_newer_than_first_release = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<ips::Ips<'a>> {
        code::check_options(options)?;
        ips::Ips::read(bytes)
    }

    fn encode(patch: &ips::Ips<'_>, out: &mut Vec<u8>) {
        patch.write(out);
    }

    fn show(patch: &ips::Ips<'_>, out: &mut Lister<'_>) {
        listing::patch::ips::show(patch, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<ips::Ips<'a>> {
        listing::patch::ips::parse(listing, options)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> ips::Ips<'a> {
        generate::patch::ips(dice, setting)
    }

    fn export(patch: &ips::Ips<'_>, syntax: &str, options: &Options) -> Result<String> {
        let code = PatchCode::read(&patch.writes(), options);
        let labels = Labels::of_patch(&code, &options.entries);
        match syntax {
            asar::NAME => asar::of_ips(patch, &code, &labels),
            _ => symbols::write(&code.program, &labels),
        }
    }

    fn patcher() -> Option<&'static dyn Patcher> {
        Some(&Self)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        [ips::SIGNATURE, b"EOF", &[0, 0]].map(Vec::from).into()
    }
}

impl Patcher for Ips {
    fn signature(&self) -> &'static [u8] {
        ips::SIGNATURE
    }

    fn apply(&self, patch: &[u8], base: &[u8], made_for: MadeFor) -> Result<Patched> {
        Ok(ips::Ips::read(patch)?.apply(base, made_for))
    }

    fn make(&self, old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        ips::Ips::between(old, new)?.write(&mut out);
        Ok(out)
    }

    fn list_as_headered(&self, options: &mut Options) {
        options.origin = Some(HEADERED_ORIGIN);
    }
}

impl Format for Bps {
    type Value<'a> = bps::Bps<'a>;

    fn info() -> Info {
        let summary = "BPS patch: actions that build a file from the one whose checksum it names";
        let mut info = Info::new("terranigma-bps", summary, "bps");
        info.patterns = &["*.bps"];
        info.tables = vec![&patches::BPS];
        info.options = OPTIONS;
        info.exports = &[symbols::NAME];
        info.is_newer_than_first_release = true;
        info
    }

    fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<bps::Bps<'a>> {
        code::check_options(options)?;
        bps::Bps::read(bytes)
    }

    fn encode(patch: &bps::Bps<'_>, out: &mut Vec<u8>) {
        patch.write(out);
    }

    fn show(patch: &bps::Bps<'_>, out: &mut Lister<'_>) {
        listing::patch::bps::show(patch, out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, options: &Options) -> Result<bps::Bps<'a>> {
        listing::patch::bps::parse(listing, options)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> bps::Bps<'a> {
        generate::patch::bps(dice, setting)
    }

    fn export(patch: &bps::Bps<'_>, _syntax: &str, options: &Options) -> Result<String> {
        let code = PatchCode::read(&patch.writes(), options);
        symbols::write(&code.program, &Labels::of_patch(&code, &options.entries))
    }

    fn patcher() -> Option<&'static dyn Patcher> {
        Some(&Self)
    }

    fn dictionary() -> Vec<Vec<u8>> {
        vec![bps::SIGNATURE.into()]
    }
}

impl Patcher for Bps {
    fn signature(&self) -> &'static [u8] {
        bps::SIGNATURE
    }

    fn apply(&self, patch: &[u8], base: &[u8], _made_for: MadeFor) -> Result<Patched> {
        bps::Bps::read(patch)?.apply(base, patch.len() - bps::CHECKSUM_BYTES).map(Patched::new)
    }

    fn make(&self, old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        bps_maker::between(old, new).write(&mut out);
        Ok(out)
    }

    fn list_as_headered(&self, options: &mut Options) {
        Ips.list_as_headered(options);
    }
}
