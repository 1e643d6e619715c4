//! The law `listing`: the listing and the JSON of a file parse back to its bytes.

use super::violation::same_bytes;
use super::workers::HandOver;
use super::{Cause, Form, Law, Outcome, Traceable, Violation};
use crate::listing::{Mode, Source};
use crate::{Codec, Document, Error, Options, Site, limits};

/// A longer text is checked on the spot, since two threads would hold two parsed files at once.
const HANDED_OVER_BYTES: usize = 32 << 20;

/// More ops take so much memory that they are not kept beside what the listing parses to.
const KEPT_OPS: usize = 1 << 18;

/// The law `listing`: the listing and the JSON of `document` parse back to `input`.
pub fn listing(document: &Document<'_>, input: &[u8]) -> Result<(), Violation> {
    both_forms(document, input).map(drop)
}

/// Applies the law and fills in the survey and the listing. Returns what the listing parses to.
pub(super) fn of_small<'c>(
    document: &Document<'_>,
    input: &'c [u8],
    outcome: &mut Outcome,
    hand_over: Option<HandOver<'_, 'c>>,
) -> Result<Document<'static>, Violation> {
    // The JSON comes first and is dropped, so that only one text and one parsed file are in memory.
    let json_result = json_form(document, input, hand_over);
    let shown = document.show(Mode::Text, Site::alone());
    outcome.survey = shown.survey;
    if outcome.survey.ops.len() > KEPT_OPS {
        (outcome.survey.ops, outcome.lacks_ops) = (Vec::new(), true);
    }
    let parsed = reread(document, Form::Listing, outcome.listing.insert(shown.text), input);
    parsed.and_then(|parsed| json_result.map(|()| parsed))
}

/// Whether a file is a container whose listing is too large to hold in memory.
pub(super) fn is_large(document: &Document<'_>, input: &[u8]) -> bool {
    input.len() > limits::WHOLE_LISTING_BYTES && document.pieces(&mut |_| {})
}

/// Applies the law to a large container in two steps, each of which takes little memory.
///
/// First every piece obeys it in full, which shows that each byte can be written and read. Then
/// the whole file obeys it with a listing that points into the file for long runs of plain bytes,
/// which shows that nothing is lost between the pieces.
///
/// Returns what that listing parses to.
pub(super) fn of_large<'a>(
    document: &Document<'a>,
    input: &[u8],
    outcome: &mut Outcome,
    mut hand_over: Option<HandOver<'_, '_>>,
) -> Result<Box<dyn Traceable + 'a>, Violation> {
    let shown = document.show_abridged(input);
    outcome.survey = shown.survey;
    let abridged = outcome.abridged_listing.insert(shown.text);

    let mut result = Ok(());
    document.pieces(&mut |piece| match &mut hand_over {
        Some(hand_over) => {
            let (codec, bytes) = (piece.codec().clone(), piece.encode());
            let texts = [piece.listing(Site::alone()), json_of(&piece)];
            hand_over(Box::new(move || texts.iter().all(|text| parses_to(&codec, text, &bytes))));
        }
        None if result.is_ok() => result = listing(&piece, &piece.encode()).map_err(in_piece),
        None => {}
    });
    result?;

    match document.parse_abridged(abridged, input) {
        // An equal value encodes to the same bytes, and a third copy of them is saved.
        Ok((parsed, is_equal)) if is_equal || parsed.encode() == input => Ok(Box::new(parsed)),
        // Only the true listing can tell what is wrong, and where.
        _ => Ok(Box::new(both_forms(document, input)?)),
    }
}

fn both_forms(document: &Document<'_>, input: &[u8]) -> Result<Document<'static>, Violation> {
    of_small(document, input, &mut Outcome::default(), None)
}

/// Checks the JSON, or hands that over to another thread.
fn json_form<'c>(
    document: &Document<'_>,
    input: &'c [u8],
    hand_over: Option<HandOver<'_, 'c>>,
) -> Result<(), Violation> {
    match (json_of(document), hand_over) {
        (json, Some(hand_over)) if json.len() <= HANDED_OVER_BYTES => {
            let codec = document.codec().clone();
            hand_over(Box::new(move || parses_to(&codec, &json, input)));
            Ok(())
        }
        (json, _) => {
            let parse =
                |source: &Source<'_>| document.codec().parse_source(source, &Options::default());
            if Source::parse_and_free(json, parse).is_some_and(|parsed| parsed.encode() == input) {
                return Ok(());
            }
            // It is made again, to say what is wrong and where.
            reread(document, Form::Json, &json_of(document), input).map(drop)
        }
    }
}

fn json_of(document: &Document<'_>) -> String {
    document.show(Mode::Json { with_ops: false }, Site::alone()).text
}

fn parses_to(codec: &Codec, text: &str, bytes: &[u8]) -> bool {
    codec.parse(text, &Options::default()).is_ok_and(|parsed| parsed.encode() == bytes)
}

/// As [`parses_to`], and says what is wrong.
fn reread(
    document: &Document<'_>,
    form: Form,
    text: &str,
    input: &[u8],
) -> Result<Document<'static>, Violation> {
    let parsed = document.codec().parse(text, &Options::default()).map_err(|error| {
        let line = error.position().and_then(|at| text.lines().nth(at.line - 1));
        let line = crate::text::excerpt(line.unwrap_or_default().trim());
        let message = format!("its {form} is refused at `{line}`: {}", error.message());
        Violation::new(Law::Listing, offset_of_line(document, &error), message)
            .because(Cause::Refused(form, error.id()))
    })?;
    same_bytes(form, input, parsed.encode())?;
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

fn in_piece(broken: Violation) -> Violation {
    let message = format!("in a piece, at its offset {}: {}", broken.offset, broken.message);
    Violation::new(Law::Listing, 0, message).because(broken.cause)
}
