//! Gives one file to the tool, and judges what comes back.

use std::collections::BTreeSet;

use opproof_base::laws::Expected;
use opproof_base::listing::Survey;
use opproof_base::trace::Scenario;
use opproof_base::{Codec, Document, Error, Op, Options};

use super::adapter::Adapter;
use super::protocol::{Ask, Request};
use super::tool::{Fault, Session, Workers};
use super::{Verdict, behaviour, differences};
use crate::conformance::{Case, LoadedCase, Totals};
use crate::hex;
use crate::panics;
use crate::symptom::outline;

/// The most characters that are kept of a tool's message.
const MESSAGE_CHARS: usize = 200;

/// A file, with the options and scenarios that are sent along with it.
#[derive(Debug, Clone)]
pub(super) struct Sample {
    pub(super) name: String,
    pub(super) codec: Codec,
    pub(super) bytes: Vec<u8>,
    pub(super) options: Options,
    pub(super) scenarios: Vec<Scenario>,
    /// Whether a tool may keep it as it is though we reject it, as with a fuzzer's input.
    pub(super) may_be_kept: bool,
}

/// The result of giving one sample to the tool.
#[derive(Debug, Default)]
pub(super) struct Trial {
    /// Whether our own decoder takes it.
    pub(super) is_valid: bool,
    /// Whether the tool was asked anything that it supports.
    pub(super) is_supported: bool,
    pub(super) problems: Vec<Problem>,
    /// The rows that the tool was tried on.
    pub(super) ops: BTreeSet<Op>,
    /// The rows that came back in the same bytes, and those that ran as ours do.
    pub(super) round_tripped: BTreeSet<Op>,
    pub(super) traced: BTreeSet<Op>,
    /// What came back, if that is not the sample.
    pub(super) written: Option<Vec<u8>>,
    pub(super) opaque_bytes: usize,
    /// Whether our own decoder warns of something in it.
    pub(super) is_odd: bool,
    pub(super) vectors: Option<Totals>,
}

/// One way in which the tool failed on a sample.
#[derive(Debug, Clone)]
pub(super) struct Problem {
    pub(super) verdict: Verdict,
    pub(super) law: &'static str,
    /// The kind of failure, in words that are the same for every file that has it.
    pub(super) cause: String,
    /// The first instance, with its values.
    pub(super) example: String,
    pub(super) offset: usize,
    /// In how many parts of the file it is, and what those are, such as `row`.
    pub(super) count: usize,
    pub(super) unit: Option<String>,
    /// The rows that it lies in.
    pub(super) ops: BTreeSet<Op>,
    /// Why we refuse the file that came back, if we do.
    pub(super) refusal: Option<opproof_base::ErrorId>,
}

impl Sample {
    pub(super) fn of(case: &Case, loaded: LoadedCase) -> Self {
        let LoadedCase { bytes, options, scenarios, .. } = loaded;
        let (name, codec) = (case.name.clone(), case.codec.clone());
        let may_be_kept = case.expected == Expected::Anything;
        Self { name, codec, bytes, options, scenarios, may_be_kept }
    }

    /// Whether our own decoder takes it.
    pub(super) fn is_valid(&self) -> bool {
        panics::catch(|| self.read().is_ok()).unwrap_or(false)
    }

    /// Our own reading. A file of vectors has no document.
    pub(super) fn read(&self) -> Result<Option<Document<'_>>, Error> {
        match self.codec.is_suite() {
            true => self.codec.replay(&self.bytes, Some(&mut |_| Err(String::new()))).map(|_| None),
            false => self.codec.decode(&self.bytes, &self.options).map(Some),
        }
    }

    fn request(&self, ask: Ask) -> Request {
        let (options, hex) =
            (Some(serde_json::json!(self.options)), Some(hex::encode(&self.bytes)));
        Request { options, hex, ..Request::new(ask, self.codec.name()) }
    }
}

impl Workers<'_> {
    /// Asks the tool all that it can do with a sample. The error is a panic of our own.
    pub(super) fn try_out(&self, sample: &Sample) -> Result<Trial, String> {
        let mut trial = Trial::default();
        match &self.hello {
            Ok(hello) => {
                let abilities = hello.abilities(sample.codec.name());
                self.with_session(|session| {
                    panics::catch(|| trial.run(session, abilities, sample))
                })?;
            }
            Err(fault) => _ = trial.result_or_problem::<()>(Err(fault.clone())),
        }
        Ok(trial)
    }
}

impl Trial {
    pub(super) fn verdict(&self) -> Verdict {
        let worst = self.problems.iter().map(|problem| problem.verdict).max();
        worst.unwrap_or(if self.is_supported { Verdict::Passed } else { Verdict::Unsupported })
    }

    fn run(&mut self, session: &mut Session<'_>, abilities: &[Ask], sample: &Sample) {
        let document = match sample.read() {
            Ok(document) => document,
            Err(error) => return self.expect_rejection(session, abilities, sample, &error),
        };
        self.is_valid = true;
        let survey = document.as_ref().map(Document::survey).unwrap_or_default();
        (self.opaque_bytes, self.is_odd) = (survey.opaque_bytes, !survey.warnings.is_empty());
        let order = [Ask::Read, Ask::RoundTrip, Ask::Ops, Ask::Trace, Ask::Step];
        for ask in order.into_iter().filter(|ask| abilities.contains(ask)) {
            match (ask, &mut *session, &document) {
                (Ask::Read, session, Some(_)) => self.read(session, sample, &survey),
                (Ask::RoundTrip, session, _) => self.round_trip(session, sample, &survey),
                (Ask::Ops, Session::Adapter(adapter), Some(_)) => {
                    self.list_ops(adapter, sample, &survey)
                }
                (Ask::Trace, Session::Adapter(adapter), Some(document)) => {
                    self.trace(adapter, sample, document, &survey);
                }
                (Ask::Step, Session::Adapter(adapter), None) => self.step(adapter, sample),
                _ => {}
            }
            if self.has_failed_whole() {
                self.ops.extend(survey.ops.iter().map(|&(op, _)| op));
                break;
            }
        }
    }

    /// Whether the tool failed on the file as a whole, so that no part of it is to blame.
    pub(super) fn has_failed_whole(&self) -> bool {
        self.problems.iter().any(|problem| problem.verdict != Verdict::Differs)
    }

    /// An invalid file is given to the first ability that reads files, which must reject it.
    fn expect_rejection(
        &mut self,
        session: &mut Session<'_>,
        abilities: &[Ask],
        sample: &Sample,
        error: &Error,
    ) {
        let mut reading = [Ask::Read, Ask::RoundTrip, Ask::Ops, Ask::Trace].into_iter();
        let is_kept = match (reading.find(|ask| abilities.contains(ask)), session) {
            (Some(Ask::Read), session) => session.read(sample).map(|()| true),
            (Some(Ask::RoundTrip), session) => {
                session.round_trip(sample).map(|b| b == sample.bytes)
            }
            (Some(ask), Session::Adapter(adapter)) => {
                let scenario = sample.scenarios.first().filter(|_| ask == Ask::Trace).cloned();
                adapter.ask(Request { scenario, ..sample.request(ask) }).map(|_| true)
            }
            _ => return,
        };
        if is_kept.as_ref().is_err_and(|fault| fault.verdict == Verdict::Rejected) {
            self.is_supported = true;
        } else if self
            .result_or_problem(is_kept)
            .is_some_and(|is_kept| !(is_kept && sample.may_be_kept))
        {
            self.problems.push(Problem {
                verdict: Verdict::AcceptedInvalid,
                law: "expect",
                example: error.message().to_owned(),
                offset: error.offset(),
                ..Problem::differs(format!("it should be rejected as `{}`", error.kind()))
            });
        }
    }

    fn read(&mut self, session: &mut Session<'_>, sample: &Sample, survey: &Survey) {
        if self.result_or_problem(session.read(sample)).is_some() {
            self.ops.extend(survey.ops.iter().map(|&(op, _)| op));
        }
    }

    fn round_trip(&mut self, session: &mut Session<'_>, sample: &Sample, survey: &Survey) {
        let Some(written) = self.result_or_problem(session.round_trip(sample)) else { return };
        let ops = survey.ops.iter().map(|&(op, _)| op);
        self.ops.extend(ops.clone());
        if written == sample.bytes {
            self.round_tripped.extend(ops);
        } else {
            self.problems.extend(differences::explain(sample, &written));
            self.written = Some(written);
        }
    }

    fn list_ops(&mut self, adapter: &mut Adapter<'_>, sample: &Sample, survey: &Survey) {
        let answer = adapter.ask(sample.request(Ask::Ops));
        let Some(ops) =
            self.result_or_problem(answer.and_then(|answer| required_key(answer.ops, "ops")))
        else {
            return;
        };
        self.ops.extend(survey.ops.iter().map(|&(op, _)| op));
        self.problems.extend(behaviour::compare_ops(survey, &ops));
    }

    fn trace(
        &mut self,
        adapter: &mut Adapter<'_>,
        sample: &Sample,
        document: &Document<'_>,
        survey: &Survey,
    ) {
        for reference in behaviour::references(document, survey, sample) {
            let request =
                Request { scenario: Some(reference.scenario), ..sample.request(Ask::Trace) };
            let answer = adapter
                .ask(request)
                .and_then(|a| Ok((required_key(a.steps, "steps")?, required_key(a.end, "end")?)));
            let Some((steps, end)) = self.result_or_problem(answer) else {
                if self.has_failed_whole() {
                    return;
                }
                continue;
            };
            let ran = reference.trace.steps.iter().map(|step| step.op);
            self.ops.extend(ran.clone());
            match behaviour::compare_trace(&reference.trace, &steps, &end) {
                Some(problem) => self.add(problem),
                None => self.traced.extend(ran),
            }
        }
    }

    fn step(&mut self, adapter: &mut Adapter<'_>, sample: &Sample) {
        let replayed =
            behaviour::replay(adapter, sample).and_then(|verdicts| match verdicts.ran[..] {
                [] => Err(Fault::new(Verdict::Unsupported, "")),
                _ => Ok(verdicts),
            });
        let Some(verdicts) = self.result_or_problem(replayed) else { return };
        let failed = verdicts.failures().count();
        self.vectors =
            Some(Totals { passed: verdicts.ran.len() - failed, failed, skipped: verdicts.skipped });
        for vector in verdicts.ran {
            self.ops.insert(vector.op);
            let Some(example) = vector.mismatch else {
                self.traced.insert(vector.op);
                continue;
            };
            let (offset, unit, ops) =
                (vector.offset, Some("vector".to_owned()), [vector.op].into());
            let cause = format!("`{}` gives another state", vector.op.name());
            self.add(Problem {
                law: "expect",
                example,
                offset,
                unit,
                ops,
                ..Problem::differs(cause)
            });
        }
    }

    /// Counts a problem with the first one of its cause.
    fn add(&mut self, problem: Problem) {
        match self.problems.iter_mut().find(|first| first.cause == problem.cause) {
            Some(first) => first.count += 1,
            None => self.problems.push(problem),
        }
    }

    /// Gives the tool's result, or records its fault as a problem.
    fn result_or_problem<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        let fault = result.as_ref().err();
        if fault.is_none_or(|fault| fault.verdict != Verdict::Unsupported) {
            self.is_supported = true;
            self.problems.extend(fault.map(Problem::of_fault));
        }
        result.ok()
    }
}

impl Session<'_> {
    fn read(&mut self, sample: &Sample) -> Result<(), Fault> {
        match self {
            Self::Filter(filter) => filter.run(sample).map(drop),
            Self::Adapter(adapter) => adapter.ask(sample.request(Ask::Read)).map(drop),
        }
    }

    fn round_trip(&mut self, sample: &Sample) -> Result<Vec<u8>, Fault> {
        match self {
            Self::Filter(filter) => filter.run(sample),
            Self::Adapter(adapter) => {
                hex::decode(&required_key(adapter.ask(sample.request(Ask::RoundTrip))?.hex, "hex")?)
                    .ok_or_else(|| {
                        Fault::crashed("the hex of its answer is not pairs of hex digits")
                    })
            }
        }
    }
}

impl Problem {
    /// A difference in bytes. Other problems start from this one.
    pub(super) fn differs(cause: String) -> Self {
        let (example, offset, unit, ops) = Default::default();
        Self {
            verdict: Verdict::Differs,
            law: "bytes",
            cause,
            example,
            offset,
            count: 1,
            unit,
            ops,
            refusal: None,
        }
    }

    /// Whether it is the same fault. The wording of our own errors takes no part in that.
    pub(super) fn is_same_fault(&self, other: &Self) -> bool {
        (self.verdict, &self.refusal) == (other.verdict, &other.refusal)
            && (self.refusal.is_some() || self.cause == other.cause)
    }

    fn of_fault(fault: &Fault) -> Self {
        let example: String = fault.message.trim().chars().take(MESSAGE_CHARS).collect();
        let (law, cause) = match fault.verdict {
            Verdict::TimedOut => ("total", "it does not answer in time".to_owned()),
            _ if example.is_empty() => ("expect", "it gives no reason".to_owned()),
            Verdict::Rejected => ("expect", outline(&example)),
            _ => ("total", outline(&example)),
        };
        Self { verdict: fault.verdict, law, example, ..Self::differs(cause) }
    }
}

fn required_key<T>(value: Option<T>, key: &str) -> Result<T, Fault> {
    value.ok_or_else(|| Fault::crashed(format!("its answer lacks the key {key}")))
}
