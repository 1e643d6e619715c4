//! The laws, written once for all formats. Replay, unit tests and fuzz targets call these.
//!
//! The first law, `total`, is also broken by a panic or a hang in any of the others, which only
//! the caller can see.

mod listing;
mod value;
mod violation;
mod workers;

pub use listing::listing;
pub use value::value;
use violation::same_bytes;
pub use violation::{Cause, Form, Law, Violation};
pub use workers::{Check, HandOver, Workers};

use crate::listing::Survey;
use crate::trace::{Scenario, Trace};
use crate::{Codec, Document, Error, ErrorKind, Options, Runs, Site, Verdicts, limits};

/// A file of this size counts as large: it is worth sharing among threads, and few parts are tried.
const LARGE_FILE_BYTES: usize = 64 << 10;

/// The error that an invalid case must get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rejection {
    /// The kind of error that the decoder must give.
    pub kind: ErrorKind,
    /// Its offset, if that is to be checked.
    pub offset: Option<usize>,
}

/// What a case is expected to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expected {
    /// A file that decodes.
    Valid,
    /// A file that gets this error.
    Rejected(Rejection),
    /// Any bytes and any scenario, as from a fuzzer: an error is as good as a value.
    Anything,
}

/// One input for [`check`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Case<'a> {
    /// The format to decode it as.
    pub codec: &'a Codec,
    /// The whole file.
    pub bytes: &'a [u8],
    /// How to decode it.
    pub options: &'a Options,
    /// The scenarios to trace it with.
    pub scenarios: &'a [Scenario],
    /// What it is expected to be.
    pub expected: Expected,
    /// Where it lies, for its traces.
    pub site: Site<'a>,
    /// Whether to apply the law `part`, which it is by default.
    pub checks_parts: bool,
    /// Threads that may take over a part of the work on a large file.
    pub workers: Option<&'a dyn Workers>,
}

/// What the laws found in a case, up to the first law that it broke.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The law that it broke.
    pub violation: Option<Violation>,
    /// The error that it got from the decoder.
    pub error: Option<Error>,
    /// Its ops and opaque bytes.
    pub survey: Survey,
    /// Its listing, unless it is so large that it was listed in pieces.
    pub listing: Option<String>,
    /// For such a file, its listing with the offset and size of long runs in place of their bytes.
    pub abridged_listing: Option<String>,
    /// For each scenario, the traces of its programs.
    pub traces: Vec<Vec<Traced>>,
    /// The results of its vectors, if it is a file of expectations.
    pub verdicts: Option<Verdicts>,
    /// Whether the survey's ops were dropped to save memory, and have to be found again.
    lacks_ops: bool,
}

/// The trace of a file, or of one program in it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Traced {
    /// The program's name.
    pub part: Option<String>,
    /// What the first of the two runs did.
    pub trace: Trace,
}

impl<'a> Case<'a> {
    /// A valid case that is not traced and has no files around it.
    pub fn new(codec: &'a Codec, bytes: &'a [u8], options: &'a Options) -> Self {
        let (expected, site) = (Expected::Valid, Site::alone());
        Self {
            codec,
            bytes,
            options,
            scenarios: &[],
            expected,
            site,
            checks_parts: true,
            workers: None,
        }
    }
}

/// Applies every law to a case.
pub fn check(case: &Case<'_>) -> Outcome {
    if let Some(workers) = case.workers.filter(|_| case.bytes.len() >= LARGE_FILE_BYTES) {
        let mut outcome = Outcome::default();
        let all_hold = workers.run(&mut |hand_over| {
            outcome.violation = apply(case, &mut outcome, Some(hand_over)).err();
        });
        if all_hold {
            return outcome;
        }
    }
    let mut outcome = Outcome::default();
    outcome.violation = apply(case, &mut outcome, None).err();
    outcome
}

fn apply<'a>(
    case: &Case<'a>,
    outcome: &mut Outcome,
    hand_over: Option<HandOver<'_, 'a>>,
) -> Result<(), Violation> {
    if case.codec.is_suite() {
        let replayed = case.codec.replay(case.bytes, None);
        let Some(verdicts) = expect(case, replayed, outcome)? else { return Ok(()) };
        let verdicts = outcome.verdicts.insert(verdicts);
        return if case.expected == Expected::Anything { Ok(()) } else { expect_vectors(verdicts) };
    }
    let decoded = case.codec.decode(case.bytes, case.options);
    let Some(mut document) = expect(case, decoded, outcome)? else { return Ok(()) };
    bytes(&document, case.bytes)?;
    let reread = match listing::is_large(&document, case.bytes) {
        true => listing::of_large(&document, case.bytes, outcome, hand_over)?,
        false => Box::new(listing::of_small(&document, case.bytes, outcome, hand_over)?),
    };
    // What the listing parses to is as large as the file, so it is only kept to be traced.
    let reread = (case.codec.info().runs != Runs::Nothing).then_some(reread);
    for scenario in case.scenarios {
        outcome.traces.push(trace_all(
            case,
            &document,
            reread.as_deref(),
            &outcome.survey.programs,
            scenario,
        )?);
    }
    drop(reread);
    if std::mem::take(&mut outcome.lacks_ops) {
        outcome.survey = document.survey();
    }
    // This comes last, since it edits the document.
    if case.checks_parts {
        let names = parts_to_try(&outcome.survey, case.bytes.len());
        names.into_iter().try_for_each(|name| part(&mut document, case.bytes, name))?;
    }
    Ok(())
}

/// The parts on which the law `part` is tried. Each try is a pass over the whole file, so only a
/// fixed number of them keeps the cost linear, and a large file gets just its first and its last.
fn parts_to_try(survey: &Survey, file_size: usize) -> Vec<&String> {
    fn ends<T>(mut items: impl DoubleEndedIterator<Item = T>) -> Vec<T> {
        items.next().into_iter().chain(items.next_back()).collect()
    }
    let names = survey.sampled_keys.keys().chain(ends(survey.programs.iter()));
    if file_size < LARGE_FILE_BYTES {
        return names.collect();
    }
    let keys = ends(survey.sampled_keys.keys());
    if keys.is_empty() { ends(names) } else { keys }
}

/// The law `bytes`: `document`, decoded from `input`, encodes to it again.
pub fn bytes(document: &Document<'_>, input: &[u8]) -> Result<(), Violation> {
    same_bytes(Form::Bytes, input, document.encode())
}

/// The law `part`: selecting `name` in `document` and putting its listing back gives `input`.
/// A name that selects nothing passes, since not every key is that of a part.
pub fn part(document: &mut Document<'_>, input: &[u8], name: &str) -> Result<(), Violation> {
    let Ok(part) = document.select(name) else { return Ok(()) };
    match document.insert(&part.listing(Site::alone())) {
        Ok(()) => same_bytes(Form::Part, input, document.encode()),
        Err(error) => {
            let (name, cause) = (crate::text::excerpt(name), error.message());
            let message = format!("the part `{name}` is refused when it is put back: {cause}");
            Err(Violation::new(Law::Part, 0, message)
                .because(Cause::Refused(Form::Part, error.id())))
        }
    }
}

/// The law `text`: if `text` parses, then its bytes decode, or `encode` would write a broken file.
/// Returns what it parses to, if anything.
pub fn text(
    codec: &Codec,
    text: &str,
    options: &Options,
) -> Result<Option<Document<'static>>, Violation> {
    let parsed = match codec.parse(text, options) {
        Ok(parsed) => parsed,
        Err(error) => return total(&error, text.len()).map(|()| None),
    };
    if let Err(error) = codec.decode(&parsed.encode(), parsed.options()) {
        let message = format!("the text is accepted, but its bytes are not: {}", error.message());
        return Err(Violation::new(Law::Text, error.offset(), message)
            .because(Cause::Refused(Form::Bytes, error.id())));
    }
    Ok(Some(parsed))
}

/// The law `total` for an error: it lies within the input, which has `length` bytes.
pub fn total(error: &Error, length: usize) -> Result<(), Violation> {
    if error.offset() <= length {
        return Ok(());
    }
    let message = format!("an error lies past the end: {}", error.message());
    Err(Violation::new(Law::Total, error.offset(), message)
        .because(Cause::ErrorPastEnd(error.id())))
}

/// The law `expect` for the decoder's result. Gives the value, if there is one to go on with.
fn expect<T>(
    case: &Case<'_>,
    decoded: crate::Result<T>,
    outcome: &mut Outcome,
) -> Result<Option<T>, Violation> {
    let error = match (decoded, case.expected) {
        (Ok(_), Expected::Rejected(Rejection { kind, offset })) => {
            let message = format!("it decodes, but should be rejected as {kind}");
            return Err(
                Violation::new(Law::Expect, offset.unwrap_or(0), message).because(Cause::Accepted)
            );
        }
        (Ok(value), _) => return Ok(Some(value)),
        (Err(error), _) => outcome.error.insert(error),
    };
    total(error, case.bytes.len())?;
    let (kind, offset, cause) = (error.kind(), error.offset(), error.message());
    let broken = |message: String| {
        Err(Violation::new(Law::Expect, offset, message)
            .because(Cause::Refused(Form::Bytes, error.id())))
    };
    match case.expected {
        Expected::Valid => broken(format!("it does not decode ({kind}): {cause}")),
        Expected::Rejected(wanted)
            if wanted.kind != kind || wanted.offset.is_some_and(|o| o != offset) =>
        {
            let at = wanted.offset.map(|offset| format!(" at {offset}")).unwrap_or_default();
            broken(format!("it is rejected as {kind}, not as {}{at}: {cause}", wanted.kind))
        }
        _ => Ok(None),
    }
}

fn expect_vectors(verdicts: &Verdicts) -> Result<(), Violation> {
    let Some(first) = verdicts.failures().next() else { return Ok(()) };
    let mut message = first.mismatch.clone().unwrap_or_default();
    if let more @ 1.. = verdicts.failures().count() - 1 {
        message += &format!(" (and {more} more)");
    }
    Err(Violation::new(Law::Expect, first.offset, message)
        .because(Cause::Vector(first.op.name().to_owned())))
}

/// Lets documents that borrow for different times be traced side by side.
trait Traceable {
    fn run(&self, scenario: &Scenario, site: Site<'_>) -> crate::Result<Trace>;
}

impl Traceable for Document<'_> {
    fn run(&self, scenario: &Scenario, site: Site<'_>) -> crate::Result<Trace> {
        self.trace(scenario, site)
    }
}

/// The law `trace`, for the whole file or for each of its `programs`.
fn trace_all(
    case: &Case<'_>,
    document: &Document<'_>,
    reread: Option<&dyn Traceable>,
    programs: &[String],
    scenario: &Scenario,
) -> Result<Vec<Traced>, Violation> {
    let refused = |error: Error| {
        Violation::new(Law::Trace, 0, format!("it cannot be run: {error}"))
            .because(Cause::CannotRun(error.id()))
    };
    let is_allowed = |error: &Error| {
        case.expected == Expected::Anything
            && matches!(error.kind(), ErrorKind::Scenario | ErrorKind::Part)
    };
    let trace = |scenario: &Scenario| {
        let trace = match document.run(scenario, case.site) {
            Err(error) if is_allowed(&error) => return Ok(None),
            result => result.map_err(refused)?,
        };
        same_trace(&trace, &reread.unwrap_or(document).run(scenario, case.site).map_err(refused)?)?;
        Ok(Some(Traced { part: scenario.part().map(str::to_owned), trace }))
    };
    match document.codec().info().runs {
        Runs::Nothing => Ok(Vec::new()),
        Runs::Programs if scenario.part().is_none() => {
            let share = (limits::CONTAINER_STEPS / programs.len().max(1)).max(1);
            let mut scenario = scenario.clone();
            scenario.set("max_steps", scenario.max_steps().min(share) as i64);
            let traces = programs.iter().map(|name| trace(scenario.set("select", name.as_str())));
            traces.filter_map(Result::transpose).collect()
        }
        Runs::Whole | Runs::Programs => Ok(trace(scenario)?.into_iter().collect()),
    }
}

fn same_trace(first: &Trace, second: &Trace) -> Result<(), Violation> {
    if first == second {
        return Ok(());
    }
    let (first, second) = (first.to_string(), second.to_string());
    let (one, other) = first.lines().zip(second.lines()).find(|(a, b)| a != b).unwrap_or_default();
    let message = format!("a second run, after a round trip, has `{other}` in place of `{one}`");
    Err(Violation::new(Law::Trace, 0, message).because(Cause::TraceDiffers))
}
