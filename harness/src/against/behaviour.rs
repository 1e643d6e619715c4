//! Holds an adapter's ops, traces and processor steps against ours.

use opproof_base::listing::Survey;
use opproof_base::text::excerpt;
use opproof_base::trace::{Answer, Answers, Question, Scenario, Trace};
use opproof_base::{Document, Runs, Site, Verdicts};
use serde_json::{Value, json};

use super::Verdict;
use super::adapter::Adapter;
use super::protocol::{Ask, Request};
use super::tool::Fault;
use super::trial::{Problem, Sample};

/// The step limit of a trace that another tool is asked for.
const STEPS: usize = 1_000;
/// The most characters that are quoted of one step. Our own steps are far shorter.
const QUOTED_STEP_CHARS: usize = 4_000;
/// Each trace sends the file again, so a large container has only some of its programs traced.
const TRACED_BYTES: usize = 16 << 20;

/// What our own emulator does with a file under one scenario.
pub(super) struct Reference {
    pub(super) scenario: Scenario,
    pub(super) trace: Trace,
}

/// Passes a scenario's answers on, and keeps the random numbers among them.
struct DrawRecorder<A> {
    answers: A,
    draws: Vec<Answer>,
}

impl Reference {
    /// The scenario gets every random number of the run as `draws`, so that the other tool needs
    /// no copy of our generator.
    fn run(document: &Document<'_>, mut scenario: Scenario) -> Option<Self> {
        let (trace, draws) = {
            let mut recorder = DrawRecorder { answers: scenario.answers(), draws: Vec::new() };
            let run = document.start(&scenario, Site::alone()).ok()?;
            (run.finish(&mut recorder, scenario.max_steps()), recorder.draws)
        };
        if !draws.is_empty() {
            scenario.set("draws", draws);
        }
        Some(Self { scenario, trace })
    }
}

impl<A: Answers> Answers for DrawRecorder<A> {
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer> {
        let answer = self.answers.ask(question);
        if matches!(question, Question::Draw { .. }) {
            self.draws.extend(answer.clone());
        }
        answer
    }
}

/// A trace for each scenario and program. The other tool gets one file, so ours sees no others.
pub(super) fn references(
    document: &Document<'_>,
    survey: &Survey,
    sample: &Sample,
) -> Vec<Reference> {
    let mut scenarios = Vec::new();
    for mut scenario in sample.scenarios.iter().cloned() {
        scenario.set("max_steps", scenario.max_steps().min(STEPS) as i64);
        match sample.codec.info().runs {
            Runs::Nothing => {}
            Runs::Programs if scenario.part().is_none() => {
                let select = |program: &String| scenario.set("select", program.as_str()).clone();
                scenarios.extend(survey.programs.iter().map(select));
            }
            _ => scenarios.push(scenario),
        }
    }
    let run = |scenario| Reference::run(document, scenario);
    let stride = scenarios.len().saturating_mul(sample.bytes.len()).div_ceil(TRACED_BYTES).max(1);
    scenarios.into_iter().step_by(stride).filter_map(run).collect()
}

pub(super) fn ops_json(survey: &Survey) -> Vec<Value> {
    let ops = survey.ops.iter();
    ops.map(|(op, at)| json!({"table": op.table().name(), "name": op.name(), "offset": at}))
        .collect()
}

pub(super) fn steps_json(trace: &Trace) -> Vec<Value> {
    trace.steps.iter().map(|step| json!(step)).collect()
}

/// The first op that the adapter lists otherwise than we do.
pub(super) fn compare_ops(survey: &Survey, theirs: &[Value]) -> Option<Problem> {
    let ours = ops_json(survey);
    let (index, _) = first_disagreement(&ours, theirs, &["name"])?;
    let (op, offset) = survey.ops.get(index).map_or((None, 0), |&(op, at)| (Some(op), at));
    let cause = match (op, theirs.get(index)) {
        (Some(op), Some(_)) => format!("`{}` is listed otherwise", op.name()),
        (Some(op), None) => format!("the list of ops ends before `{}`", op.name()),
        (None, _) => "the list of ops is too long".to_owned(),
    };
    let example = contrast(ours.get(index), theirs.get(index));
    Some(Problem {
        law: "ops",
        offset,
        example,
        ops: op.into_iter().collect(),
        ..Problem::differs(cause)
    })
}

/// The first step at which the adapter's trace parts from ours.
pub(super) fn compare_trace(trace: &Trace, theirs: &[Value], end: &str) -> Option<Problem> {
    let ours = steps_json(trace);
    let (blamed, cause, example) = match first_disagreement(&ours, theirs, &["at", "op"]) {
        // A step in the wrong place is caused by the one before it.
        Some((index, None | Some("at"))) => {
            let example = contrast_steps(index, &ours, theirs);
            (index.checked_sub(1), "the trace goes another way after".to_owned(), example)
        }
        Some((index, Some(key))) => {
            let example = contrast_steps(index, &ours, theirs);
            (Some(index), format!("the trace has other `{key}` for"), example)
        }
        None if end == trace.end.to_string() => return None,
        None => {
            let example = contrast(Some(&json!(trace.end)), Some(&json!(end)));
            (ours.len().checked_sub(1), "the trace has another `end` after".to_owned(), example)
        }
    };
    let op = blamed.map(|index| trace.steps[index].op);
    let cause = op.map_or(format!("{cause} its start"), |op| format!("{cause} `{}`", op.name()));
    Some(Problem {
        law: "trace",
        example,
        ops: op.into_iter().collect(),
        ..Problem::differs(cause)
    })
}

/// Runs a file of vectors on the adapter's processor. Those that it does not support are skipped.
pub(super) fn replay(adapter: &mut Adapter<'_>, sample: &Sample) -> Result<Verdicts, Fault> {
    const SKIPPED: &str = "\0unsupported";
    let mut fatal = None;
    let mut step = |initial: &Value| {
        // After a crash or a hang, the other vectors would only make the run crawl.
        if fatal.is_some() {
            return Err(String::new());
        }
        let request = Request::new(Ask::Step, sample.codec.name());
        match adapter.ask(Request { initial: Some(initial.clone()), ..request }) {
            Ok(answer) => answer.state.ok_or_else(|| "its answer has no `final`".to_owned()),
            Err(fault) if fault.verdict == Verdict::Unsupported => Err(SKIPPED.to_owned()),
            Err(fault) if fault.verdict == Verdict::Rejected => Err(fault.message),
            Err(fault) => Err(fatal.insert(fault).message.clone()),
        }
    };
    let mut verdicts = sample.codec.replay(&sample.bytes, Some(&mut step)).unwrap_or_default();
    let asked = verdicts.ran.len();
    verdicts.ran.retain(|vector| !vector.mismatch.as_ref().is_some_and(|m| m.ends_with(SKIPPED)));
    verdicts.skipped += asked - verdicts.ran.len();
    fatal.map_or(Ok(verdicts), Err)
}

/// The index of the first item that differs, with the key that does unless one list has ended.
fn first_disagreement<'v>(
    ours: &'v [Value],
    theirs: &[Value],
    required: &[&'v str],
) -> Option<(usize, Option<&'v str>)> {
    let differing_key = |ours: &'v Value, theirs: &Value| {
        let keys = ours.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        let given = keys.filter(|key| theirs.get(key).is_some());
        required.iter().copied().chain(given).find(|key| !agrees(&ours[key], &theirs[key]))
    };
    let mut pairs = ours.iter().zip(theirs).enumerate();
    let differing = pairs.find_map(|(index, (a, b))| Some((index, Some(differing_key(a, b)?))));
    differing.or((ours.len() != theirs.len()).then_some((ours.len().min(theirs.len()), None)))
}

/// An adapter may leave out keys and add its own. What both sides have must be equal.
fn agrees(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.iter().all(|(key, ours)| theirs.get(key).is_none_or(|theirs| agrees(ours, theirs)))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| agrees(a, b))
        }
        _ => ours == theirs,
    }
}

fn contrast(ours: Option<&Value>, theirs: Option<&Value>) -> String {
    let show = |value: Option<&Value>| value.map_or("nothing".into(), |v| excerpt(&v.to_string()));
    format!("{} in place of {}", show(theirs), show(ours))
}

/// Both versions of the step at which two traces part.
fn contrast_steps(index: usize, ours: &[Value], theirs: &[Value]) -> String {
    let show = |steps: &[Value]| {
        let text = steps.get(index).map_or("nothing".into(), Value::to_string);
        match text.char_indices().nth(QUOTED_STEP_CHARS) {
            Some((cut, _)) => format!("{}...", &text[..cut]),
            None => text,
        }
    };
    format!("step {} is {} in place of {}", index + 1, show(theirs), show(ours))
}
