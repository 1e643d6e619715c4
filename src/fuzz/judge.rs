//! Runs one input in a process of its own, where a hang or an abort is only a verdict.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use opproof_core::laws::Law;
use opproof_core::{Registry, Site};

use super::Target;
use super::check::Checker;
use super::child::Timed;
use super::input::{Input, Kind};
use crate::conformance::{Failure, explain};
use crate::panics;

/// An input that takes so much processor time hangs.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);
/// A child that takes no processor time is given up so many times later.
const IDLE_FACTOR: u32 = 120;

/// How the messages start of failures that ended the process.
pub(super) const HANG: &str = "it hangs";
pub(super) const MEMORY: &str = "it asks for too much memory";
pub(super) const CRASH: &str = "it crashes";

/// A command that calls [`serve`] with the name of a target, which is added as its last argument.
#[derive(Debug, Clone)]
pub struct Judge {
    program: PathBuf,
    arguments: Vec<OsString>,
}

/// What a judge can be asked. It is the first byte of its input.
#[derive(Debug, Clone, Copy)]
enum Request {
    /// The failure as JSON, or `null`.
    Check,
    /// The packed case that the input stands for, or nothing.
    Case,
    /// Nothing, once the file has been listed and parsed again.
    List,
}

/// Answers the request of a [`Judge`] on standard input. The caller should limit the memory.
pub fn serve(registry: &Registry, target: &str) -> Result<()> {
    let checker = Checker::new(registry, Target::find(registry, target)?);
    let mut request = Vec::new();
    io::stdin().read_to_end(&mut request)?;
    let Some((&request, data)) = request.split_first() else { bail!("the request is empty") };
    let (input, codec) = (Input::unpack(data), checker.target.codec());
    let answer = if request == Request::Check as u8 {
        serde_json::to_vec(&failure(&checker, &input))?
    } else if request == Request::Case as u8 {
        codec.and_then(|codec| input.to_case(codec)).map(|case| case.pack()).unwrap_or_default()
    } else {
        let (codec, bytes) = (codec.context("only a format has a listing")?, input.bytes());
        let tree = codec.decode(&bytes, &input.options)?.tree(Site::alone());
        codec.parse(&tree.listing, &input.options)?.encode();
        Vec::new()
    };
    Ok(io::stdout().write_all(&answer)?)
}

fn failure(checker: &Checker<'_>, input: &Input) -> Option<Failure> {
    let violation = match panics::catch(|| checker.check(input)) {
        Ok(checked) => checked.err()?,
        Err(panic) => return Some(Failure::new(Law::Total, 0, panic)),
    };
    Some(match checker.target.codec().filter(|_| input.kind.is_file()) {
        Some(codec) => explain(&violation, codec, &input.bytes(), &input.options),
        None => Failure::new(violation.law, violation.offset, violation.message),
    })
}

impl Judge {
    /// The judge that a program is when it gets these arguments.
    pub fn new(program: impl Into<PathBuf>, arguments: &[&str]) -> Self {
        Self { program: program.into(), arguments: arguments.iter().map(Into::into).collect() }
    }

    /// How the input fails, if it does.
    pub(super) fn check(
        &self,
        target: &Target,
        input: &Input,
        patience: Duration,
    ) -> Result<Option<Failure>> {
        Ok(match self.ask(Request::Check, target, input, patience)? {
            Ok(answer) => serde_json::from_slice(&answer).context("the judge gave no verdict")?,
            Err(death) => Some(Failure::new(Law::Total, 0, death)),
        })
    }

    /// The first failure of a file in any kind of input, with that input.
    pub(super) fn check_file(
        &self,
        target: &Target,
        file: &Input,
    ) -> Result<Option<(Input, Failure)>> {
        for input in [Kind::Case, Kind::Tools].map(|kind| file.with_kind(kind)) {
            if let Some(failure) = self.check(target, &input, PATIENCE)? {
                return Ok(Some((input, failure)));
            }
        }
        Ok(None)
    }

    /// The file that the input generates or parses to, if it gets so far.
    pub(super) fn case(&self, target: &Target, input: &Input) -> Result<Option<Input>> {
        let answer = self.ask(Request::Case, target, input, PATIENCE)?;
        Ok(answer.ok().filter(|packed| !packed.is_empty()).map(|packed| Input::unpack(&packed)))
    }

    /// Whether the file can be decoded, listed and parsed without harm.
    pub(super) fn can_list(&self, target: &Target, input: &Input) -> Result<bool> {
        Ok(self.ask(Request::List, target, input, PATIENCE)?.is_ok())
    }

    /// The child's answer, or why it gave none.
    fn ask(
        &self,
        request: Request,
        target: &Target,
        input: &Input,
        patience: Duration,
    ) -> Result<Result<Vec<u8>, String>> {
        // Unlike pipes, files never make either side wait.
        let (mut question, answer, errors) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        question.write_all(&[&[request as u8], &*input.pack()].concat())?;
        question.rewind()?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(target.name()).env_remove("RUST_BACKTRACE");
        command.stdin(question).stdout(answer.try_clone()?).stderr(errors.try_clone()?);
        let mut child = Timed::spawn(&mut command).context("cannot start the judge")?;
        let is_stuck = |c: &Timed| c.used() > patience || c.elapsed() > patience * IDLE_FACTOR;
        let Some(status) = child.wait(is_stuck)? else {
            return Ok(Err(format!("{HANG}: no result after {patience:?} of work")));
        };
        if status.success() {
            return Ok(Ok(contents(answer)?));
        }
        let errors = String::from_utf8_lossy(&contents(errors)?).into_owned();
        let cause = errors.lines().find(|line| !line.is_empty()).unwrap_or_default();
        Ok(Err(match cause.starts_with("memory allocation of") {
            true => format!("{MEMORY}: {cause}"),
            false => format!("{CRASH} ({status}): {cause}"),
        }))
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}
