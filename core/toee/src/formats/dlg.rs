//! Dialogs, such as `dlg/00010guard.dlg`.

use crate::emulator;
use crate::flow::dialog_flow;
use crate::generate::{generate_conversation, generate_dialog};
use crate::install::{DialogFile, dialog_id};
use crate::model::dialog::Dialog;
use crate::tables::dialog::DIALOG_LINES;
use crate::tables::format_names;
use opproof_base::flow::Flow;
use opproof_base::listing::{Lister, Parser};
use opproof_base::trace::{Run, Start};
use opproof_base::{Dice, Format, Info, Options, Result, Runs, Setting};

pub(crate) struct Dlg;

impl Format for Dlg {
    type Value<'a> = Dialog;

    fn info() -> Info {
        let mut info = Info::new(format_names::DIALOG, "Temple of Elemental Evil dialog", "dlg");
        info.patterns = &["*.dlg"];
        info.tables = vec![&DIALOG_LINES];
        info.runs = Runs::Whole;
        info.ignored_keys = &["select"];
        info.has_text = true;
        info.is_edited_as_text = true;
        info.options = &[];
        info.is_newer_than_first_release = true;
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Dialog> {
        Ok(Dialog::read(bytes))
    }

    fn encode(dialog: &Dialog, out: &mut Vec<u8>) {
        dialog.write(out);
    }

    fn show(dialog: &Dialog, out: &mut Lister<'_>) {
        dialog.show(out);
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        Dialog::parse(listing)
    }

    fn generate<'a>(dice: &mut Dice<'_>, setting: &mut Setting) -> Self::Value<'a> {
        let dialog = generate_dialog(dice);
        setting.scenario = generate_conversation(dice);
        dialog
    }

    fn start<'v>(dialog: &'v Dialog, start: &Start<'v>) -> Result<Run<'v>> {
        let file = file_of(dialog, start);
        let id = dialog_id(&file.path);
        emulator::start_dialog(file, id, start)
    }

    fn flow(dialog: &Dialog, start: &Start<'_>) -> Result<Flow> {
        let code_page = start.options.code_page.unwrap_or_default();
        Ok(dialog_flow(&file_of(dialog, start), Some(emulator::first_line(start)?), code_page))
    }

    fn dictionary() -> Vec<Vec<u8>> {
        let words = ["{}", "}{", "{1}", "{-7}", "{#", "//", "\r\n", "B:", "R:", "@pcname@", ";"];
        words.map(Into::into).into()
    }
}

fn file_of(dialog: &Dialog, start: &Start<'_>) -> DialogFile {
    let mut bytes = Vec::new();
    dialog.write(&mut bytes);
    DialogFile::new(start.site.get().map_or("dialog".as_ref(), |(_, path)| path), bytes)
}
