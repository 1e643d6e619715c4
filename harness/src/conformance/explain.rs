//! Says in a format's own terms how a law was broken.

use opproof_base::laws::{Cause, Law, Violation};
use opproof_base::tree::Tree;
use opproof_base::{Codec, Options, Site, limits};

use super::{Excerpt, Failure};
use crate::{panics, text_diff};

/// The failure for a violation: the field at its offset, and a diff of the two listings.
pub(crate) fn explain(
    violation: &Violation,
    codec: &Codec,
    input: &[u8],
    options: &Options,
) -> Failure {
    let Violation { law, offset, actual, cause, .. } = violation;
    let mut failure = Failure::from(violation);
    if matches!(cause, Cause::Field { is_placed: false, .. }) {
        return failure;
    }
    let tree_of = |bytes: &[u8]| tree_of(codec, bytes, options);
    let tree =
        matches!(law, Law::Bytes | Law::Value | Law::Listing | Law::Part).then(|| tree_of(input));
    let tree = tree.flatten();
    let last = input.len().saturating_sub(1);
    failure.place = tree.as_ref().and_then(|t| Some(t.locate(last.min(*offset))?.to_string()));
    // A trace goes wrong at a step, and at no byte.
    failure.excerpt =
        (*law != Law::Trace).then(|| Excerpt::at(*offset, input, actual.as_deref(), tree.as_ref()));
    failure.diff = actual.as_deref().map(|actual| {
        let listings = tree.zip(tree_of(actual));
        let diff = listings.map(|(old, new)| text_diff::unified(&old.listing, &new.listing));
        let diff = diff.filter(|diff| !diff.is_empty());
        diff.unwrap_or_else(|| text_diff::hex_around(input, actual, *offset))
    });
    failure
}

/// The tree of a file, if it decodes and is not too large.
pub(crate) fn tree_of(codec: &Codec, bytes: &[u8], options: &Options) -> Option<Tree> {
    // A listing takes several times the memory of its file.
    let can_list = bytes.len() <= 8 * limits::WHOLE_LISTING_BYTES;
    let tree = || Some(codec.decode(bytes, options).ok()?.tree(Site::alone()));
    if can_list { panics::catch(tree).ok().flatten() } else { None }
}
