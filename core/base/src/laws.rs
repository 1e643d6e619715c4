//! The laws, written once for all formats. Replay, unit tests and fuzz targets call these.
//!
//! The first law, `total`, has no function: it is broken by a panic or a hang in any of them,
//! which the caller sees.

use std::fmt;

use crate::bytes::first_difference;
use crate::listing::{Mode, Survey};
use crate::trace::{Scenario, Trace};
use crate::{Codec, Document, Error, ErrorKind, Format, Options, Runs, Site, Verdicts, limits};

/// The laws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Law {
    /// Any input gives a value, or an error with a kind and an offset.
    Total,
    /// What decodes, encodes to the same bytes.
    Bytes,
    /// A generated value encodes, and decodes to an equal value.
    Value,
    /// The listing and the JSON parse back to the same bytes.
    Listing,
    /// The same program and scenario give the same trace, also after a round trip.
    Trace,
    /// A case gets the result that it is expected to get.
    Expect,
}

/// How a law was broken.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The first offset of the input at which something is wrong.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
    /// The bytes that came back in place of the input, if any did.
    pub actual: Option<Vec<u8>>,
}

/// The error that an invalid case must get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rejection {
    /// Its kind.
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
    /// Its format.
    pub codec: &'a Codec,
    /// Its bytes.
    pub bytes: &'a [u8],
    /// How to decode it.
    pub options: &'a Options,
    /// The scenarios to trace it with.
    pub scenarios: &'a [Scenario],
    /// What it is expected to be.
    pub expected: Expected,
    /// Where it lies, for its traces.
    pub site: Site<'a>,
}

/// What was learnt of a case, up to the first law that it broke.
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
    /// For each scenario, the traces of its programs.
    pub traces: Vec<Vec<Traced>>,
    /// The results of its vectors, if it is a file of expectations.
    pub verdicts: Option<Verdicts>,
}

/// The trace of a file, or of one program in it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Traced {
    /// The program's name.
    pub part: Option<String>,
    /// Its trace.
    pub trace: Trace,
}

impl<'a> Case<'a> {
    /// A valid case that is not traced and has no files around it.
    pub fn new(codec: &'a Codec, bytes: &'a [u8], options: &'a Options) -> Self {
        let (expected, site) = (Expected::Valid, Site::alone());
        Self { codec, bytes, options, scenarios: &[], expected, site }
    }
}

impl Violation {
    /// A violation that brought no other bytes back.
    pub fn new(law: Law, offset: usize, message: impl Into<String>) -> Self {
        Self { law, offset, message: message.into(), actual: None }
    }
}

/// Applies every law to a case.
pub fn check(case: &Case<'_>) -> Outcome {
    let mut outcome = Outcome::default();
    outcome.violation = apply(case, &mut outcome).err();
    outcome
}

fn apply(case: &Case<'_>, outcome: &mut Outcome) -> Result<(), Violation> {
    if case.codec.is_suite() {
        let replayed = case.codec.replay(case.bytes, None);
        let Some(verdicts) = expect(case, replayed, outcome)? else { return Ok(()) };
        let verdicts = outcome.verdicts.insert(verdicts);
        return if case.expected == Expected::Anything { Ok(()) } else { expect_vectors(verdicts) };
    }
    let decoded = case.codec.decode(case.bytes, case.options);
    let Some(document) = expect(case, decoded, outcome)? else { return Ok(()) };
    bytes(&document, case.bytes)?;
    let reread = match listing_in_pieces(&document, case.bytes) {
        Some(result) => {
            outcome.survey = document.survey();
            result.map(|()| None)?
        }
        None => {
            let shown = document.show(Mode::Text, Site::alone());
            outcome.survey = shown.survey;
            Some(listing_as(&document, outcome.listing.insert(shown.text), case.bytes)?)
        }
    };
    for scenario in case.scenarios {
        let reread = reread.as_ref().map(|reread| reread as &dyn Traceable);
        outcome.traces.push(trace_all(
            case,
            &document,
            reread,
            &outcome.survey.programs,
            scenario,
        )?);
    }
    Ok(())
}

/// The law `bytes`: `document`, decoded from `input`, encodes to it again.
pub fn bytes(document: &Document<'_>, input: &[u8]) -> Result<(), Violation> {
    same_bytes(Law::Bytes, "decoding and encoding", input, document.encode())
}

/// The law `listing`: the listing and the JSON of `document` parse back to `input`.
pub fn listing(document: &Document<'_>, input: &[u8]) -> Result<(), Violation> {
    listing_as(document, &document.listing(Site::alone()), input).map(drop)
}

/// The law `value`: `encoded`, the bytes of `value`, decode to an equal value.
pub fn value<'a, F: Format>(
    value: &F::Value<'a>,
    encoded: &'a [u8],
    options: &Options,
) -> Result<(), Violation> {
    let decoded = F::decode(encoded, options).map_err(|error| {
        Violation::new(
            Law::Value,
            error.offset(),
            format!("its bytes are refused: {}", error.message()),
        )
    })?;
    if decoded == *value {
        return Ok(());
    }
    let (made, read) = (format!("{value:#?}"), format!("{decoded:#?}"));
    let differing = made.lines().zip(read.lines()).find(|(made, read)| made != read);
    let (made, read) = differing.unwrap_or_default();
    let mut again = Vec::new();
    F::encode(&decoded, &mut again);
    let message = format!("`{}` comes back as `{}`", made.trim(), read.trim());
    Err(Violation::new(Law::Value, first_difference(encoded, &again).unwrap_or(0), message))
}

/// The law `expect` for the decoder's result. Gives the value, if there is one to go on with.
fn expect<T>(
    case: &Case<'_>,
    decoded: crate::Result<T>,
    outcome: &mut Outcome,
) -> Result<Option<T>, Violation> {
    let broken = |offset, message| Err(Violation::new(Law::Expect, offset, message));
    let error = match (decoded, case.expected) {
        (Ok(_), Expected::Rejected(Rejection { kind, offset })) => {
            return broken(
                offset.unwrap_or(0),
                format!("it decodes, but should be rejected as {kind}"),
            );
        }
        (Ok(value), _) => return Ok(Some(value)),
        (Err(error), _) => outcome.error.insert(error),
    };
    let (kind, offset, cause) = (error.kind(), error.offset(), error.message());
    match case.expected {
        _ if offset > case.bytes.len() => {
            Err(Violation::new(Law::Total, offset, format!("an error lies past the end: {cause}")))
        }
        Expected::Valid => broken(offset, format!("it does not decode ({kind}): {cause}")),
        Expected::Rejected(wanted)
            if wanted.kind != kind || wanted.offset.is_some_and(|o| o != offset) =>
        {
            let at = wanted.offset.map(|offset| format!(" at {offset}")).unwrap_or_default();
            broken(offset, format!("it is rejected as {kind}, not as {}{at}: {cause}", wanted.kind))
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
    Err(Violation::new(Law::Expect, first.offset, message))
}

/// The law `listing`, given the text. Returns what the text parses to.
fn listing_as(
    document: &Document<'_>,
    text: &str,
    input: &[u8],
) -> Result<Document<'static>, Violation> {
    let reread = |form: &str, text: &str| {
        let parsed = document.codec().parse(text, &Options::default()).map_err(|error| {
            let line = error.position().and_then(|at| text.lines().nth(at.line - 1));
            let line = crate::text::excerpt(line.unwrap_or_default().trim());
            let message = format!("its {form} is refused at `{line}`: {}", error.message());
            Violation::new(Law::Listing, offset_of_line(document, &error), message)
        })?;
        same_bytes(Law::Listing, &format!("parsing its {form}"), input, parsed.encode())?;
        Ok(parsed)
    };
    let parsed = reread("listing", text)?;
    reread("JSON", &document.show(Mode::Json { with_ops: false }, Site::alone()).text)?;
    Ok(parsed)
}

/// The file offset of the listing line that an error lies on.
fn offset_of_line(document: &Document<'_>, error: &Error) -> usize {
    let (line, mut offset) = (error.position().map_or(0, |at| at.line - 1), 0);
    document.tree(Site::alone()).walk(&mut |_, node| {
        if node.lines.contains(&line) {
            offset = node.span.start;
        }
    });
    offset
}

/// The law `listing` for a large container, or `None` if it is small or has no pieces.
fn listing_in_pieces(document: &Document<'_>, input: &[u8]) -> Option<Result<(), Violation>> {
    let mut result = Ok(());
    let has_pieces = input.len() > limits::WHOLE_LISTING_BYTES
        && document.pieces(&mut |piece| {
            if result.is_ok() {
                result = listing(&piece, &piece.encode()).map_err(|broken| {
                    let message =
                        format!("in a piece, at its offset {}: {}", broken.offset, broken.message);
                    Violation::new(Law::Listing, 0, message)
                });
            }
        });
    has_pieces.then_some(result)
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
    let refused = |error| Violation::new(Law::Trace, 0, format!("it cannot be run: {error}"));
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
    Err(Violation::new(Law::Trace, 0, message))
}

fn same_bytes(law: Law, how: &str, input: &[u8], actual: Vec<u8>) -> Result<(), Violation> {
    let Some(offset) = first_difference(input, &actual) else { return Ok(()) };
    let byte =
        |bytes: &[u8]| bytes.get(offset).map_or("the end".to_owned(), |b| format!("{b:#04x}"));
    let message = format!("{how} gives {} in place of {}", byte(&actual), byte(input));
    Err(Violation { law, offset, message, actual: Some(actual) })
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "law `{}`, offset {}: {}", self.law, self.offset, self.message)
    }
}
