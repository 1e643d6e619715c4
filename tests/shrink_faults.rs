//! `opproof shrink` on a format with planted faults.
//!
//! A hang is shrunk by starting the program again, so this test is that program too, and has no
//! harness.

mod common;

use std::process::ExitCode;

use common::{Ran, Sandbox};
use opproof::core::listing::{Lister, Parser};
use opproof::core::{Dice, Format, Info, Options, Registry, Result, Setting};

/// Where this is set, the program is opproof.
const AS_OPPROOF: &str = "OPPROOF_TEST_AS_PROGRAM";

/// A string of bytes, some of which set off a fault.
struct Trapped;

impl Format for Trapped {
    type Value<'a> = Vec<u8>;

    fn info() -> Info {
        Info::new("trapped", "A format with traps", "bin")
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<u8>> {
        assert!(!bytes.windows(2).any(|pair| pair == b"PQ"), "one panic, in {}", bytes.len());
        assert!(!bytes.contains(&b'Q'), "another panic");
        if bytes.contains(&b'A') {
            std::process::exit(70);
        }
        while bytes.contains(&b'H') {
            std::thread::park();
        }
        Ok(bytes.to_vec())
    }

    fn encode(bytes: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend(bytes.iter().filter(|&&byte| byte != b'D'));
    }

    fn show(bytes: &Vec<u8>, out: &mut Lister<'_>) {
        bytes.iter().for_each(|&byte| _ = out.line("byte").arg("value", byte).size(1));
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut bytes = Vec::new();
        listing.lines(|_, line| line.arg("a byte")?.int().map(|byte| bytes.push(byte)))?;
        Ok(bytes)
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        Vec::new()
    }
}

fn main() -> ExitCode {
    if std::env::var_os(AS_OPPROOF).is_some() {
        let mut registry = Registry::default();
        registry.add::<Trapped>();
        return opproof::cli::main(&registry);
    }
    let sandbox = Sandbox::new();
    let shrinks = |trap: &str, timeout: &str, cause: &str| {
        let mut command = sandbox.command(std::env::current_exe().unwrap());
        command.args(["shrink", "-", "--format", "trapped", "--timeout", timeout]);
        command.env(AS_OPPROOF, "1");
        let ran = Ran::of(&mut command, format!("some {trap} text").as_bytes());
        assert_eq!(ran.exits(0).complains(cause).stdout, trap);
    };
    if !std::env::args().any(|argument| argument == "--list") {
        shrinks("PQ", "60", "law `total`: panicked at");
        shrinks("D", "60", "law `bytes`");
        shrinks("A", "60", "it ends the process");
        shrinks("H", "3", "it hangs");
    }
    ExitCode::SUCCESS
}
