//! Runs one input in a process of its own, where a hang or an abort is only a verdict.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use opproof_base::laws::{self, Case, Cause, Law, Violation};
use opproof_base::{Codec, Registry, Setting, Site};

use super::Target;
use super::check::Checker;
use super::input::{Input, Kind};
use crate::conformance::{Failure, explain};
use crate::panics;
use crate::process::Supervised;

/// An input that takes more processor time counts as a hang.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);
/// A child that sleeps is given up once the clock shows this many times its limit.
const IDLE_FACTOR: u32 = 120;

/// A command that calls [`serve`] with the name of a target, which is added as its last argument.
#[derive(Debug, Clone)]
pub struct Judge {
    program: PathBuf,
    arguments: Vec<OsString>,
}

/// What a judge can be asked. It is the first byte of its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Request {
    /// The failure and its cause as JSON, or `null`.
    Check,
    /// The packed case that the input stands for, or nothing.
    Case,
    /// Nothing, once the file has been listed and parsed again.
    List,
    /// Nothing, once the file has been through the laws with no limit of the fuzzer on its steps.
    Replay,
}

/// Answers the request of a [`Judge`] on standard input. The caller should limit the memory.
pub fn serve(registry: &Registry, target: &str) -> Result<()> {
    let checker = Checker::new(registry, Target::find(registry, target)?);
    let mut request = Vec::new();
    io::stdin().read_to_end(&mut request)?;
    let Some((&request, data)) = request.split_first() else { bail!("the request is empty") };
    let (input, codec) = (Input::unpack(data), checker.target.codec());
    let answer = if request == Request::Check as u8 {
        serde_json::to_vec(&failure(&checker, &input).map(|found| (found.cause.clone(), found)))?
    } else if request == Request::Case as u8 {
        codec.and_then(|codec| input.to_case(codec)).map(|case| case.pack()).unwrap_or_default()
    } else if request == Request::Replay as u8 {
        let (bytes, scenarios) = (input.bytes(), [input.scenario()]);
        let mut case = Case::new(codec.context("only a format has laws")?, &bytes, &input.options);
        case.scenarios = &scenarios;
        _ = panics::total(|| laws::check(&case));
        Vec::new()
    } else {
        let (codec, bytes) = (codec.context("only a format has a listing")?, input.bytes());
        let tree = codec.decode(&bytes, &input.options)?.tree(Site::alone());
        codec.parse(&tree.listing, &input.options)?.encode();
        Vec::new()
    };
    Ok(io::stdout().write_all(&answer)?)
}

fn failure(checker: &Checker<'_>, input: &Input) -> Option<Failure> {
    let violation = match panics::total(|| checker.check(input)) {
        Ok(checked) => checked.err()?,
        Err(panic) => return Some(Failure::from(&panic)),
    };
    Some(match checker.target.codec().filter(|_| input.kind.is_file()) {
        Some(codec) => explain(&violation, codec, &input.bytes(), &input.options),
        None => Failure::from(&violation),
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
        let answer = match self.ask(Request::Check, target, input, patience)? {
            Ok(answer) => answer,
            Err(death) => return Ok(Some(Failure::from(&death))),
        };
        let verdict: Option<(Cause, Failure)> =
            serde_json::from_slice(&answer).context("the judge gave no verdict")?;
        Ok(verdict.map(|(cause, failure)| Failure { cause, ..failure }))
    }

    /// How checking a file hangs or ends the process, if it does. `timeout` is time by the clock.
    pub(crate) fn death(
        &self,
        codec: &Codec,
        bytes: &[u8],
        setting: &Setting,
        timeout: Duration,
    ) -> Result<Option<Violation>> {
        let (target, input) = (Target::Format(codec.clone()), Input::case(bytes, setting));
        Ok(self.ask(Request::Replay, &target, &input, timeout)?.err())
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
    ) -> Result<Result<Vec<u8>, Violation>> {
        // Unlike pipes, files never make either side wait.
        let (mut question, answer, errors) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        question.write_all(&[&[request as u8], &*input.pack()].concat())?;
        question.rewind()?;
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).arg(target.name()).env_remove("RUST_BACKTRACE");
        command.stdin(question).stdout(answer.try_clone()?).stderr(errors.try_clone()?);
        let mut child = Supervised::spawn(command).context("cannot start the judge")?;
        let idle_limit = if request == Request::Replay { patience } else { patience * IDLE_FACTOR };
        let is_stuck = |child: &Supervised| child.used() > patience || child.elapsed() > idle_limit;
        let death =
            |cause, message: String| Ok(Err(Violation::new(Law::Total, 0, message).because(cause)));
        let Some(status) = child.wait(is_stuck)? else {
            return death(Cause::Hang, format!("it hangs: no result after {patience:?} of work"));
        };
        if status.success() {
            return Ok(Ok(contents(answer)?));
        }
        let errors = String::from_utf8_lossy(&contents(errors)?).into_owned();
        let reason = errors.lines().find(|line| !line.is_empty()).unwrap_or_default();
        // Rust aborts on a failed allocation as on any other fault, so only its words tell.
        match reason {
            "" => death(Cause::Crash, format!("it ends the process ({status})")),
            _ if reason.starts_with("memory allocation of") => {
                death(Cause::Memory, format!("it asks for too much memory: {reason}"))
            }
            _ => death(Cause::Crash, format!("it ends the process ({status}): {reason}")),
        }
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}
