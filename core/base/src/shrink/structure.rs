//! Deletes the blocks, lines and fields of a file's tree.
//!
//! Each deletion is tried in two ways. Parsing and encoding the shorter listing keeps the file
//! valid, but a broken parser or encoder loses just the bytes that show it to be broken. So the
//! nodes' bytes are also cut from the file itself, which then takes only its counts from the encoder.

use std::ops::Range;

use super::{Search, guarded};
use crate::edit::Editable;
use crate::tree::{Mark, Node};
use crate::{Codec, Options, limits};

/// One simplification, in the listing and in the file.
#[derive(Clone)]
struct Cut {
    text: Range<usize>,
    replacement: &'static str,
    bytes: Range<usize>,
}

/// A file as it was when a pass began.
struct Original {
    bytes: Vec<u8>,
    /// The bytes that follow from the rest and that the encoder gets right, in file order.
    derived: Vec<Range<usize>>,
}

type Offer<'j> = fn(&mut Search<'j>, Vec<u8>) -> bool;

/// Runs every pass once. Returns whether the file decodes.
pub(super) fn reduce<'j>(search: &mut Search<'j>, codec: &Codec, options: &Options) -> bool {
    let mut pass = |cuts: &dyn Fn(&Editable<'_>) -> Vec<Cut>, offer: Offer<'j>| {
        let file = guarded(|| Editable::new(codec, &search.best, options))?;
        let cuts = cuts(&file);
        let has_cuts = !cuts.is_empty();
        if has_cuts {
            apply(search, &file, cuts, offer);
        }
        Some(has_cuts)
    };
    for depth in 0..limits::NESTING {
        match pass(&|file| nodes_at(depth, file), Search::offer) {
            Some(true) => {}
            Some(false) => break,
            None => return false,
        }
    }
    pass(&left_out_fields, Search::offer)
        .and_then(|_| pass(&plain_fields, Search::polish))
        .is_some()
}

fn apply<'j>(search: &mut Search<'j>, file: &Editable<'_>, cuts: Vec<Cut>, offer: Offer<'j>) {
    let original = Original::new(file, search.best.clone());
    let mut made: Vec<Cut> = Vec::new();
    search.bisect(cuts, |search, more| {
        let mut all = [&made, more].concat();
        all.sort_by_key(|cut| cut.text.start);
        let edits = all.iter().map(|cut| (cut.text.clone(), cut.replacement));
        let rebuilt = guarded(|| file.rebuild(edits));
        let cuts_bytes = more.iter().any(|cut| !cut.bytes.is_empty());
        let is_kept = rebuilt.clone().is_some_and(|rebuilt| offer(search, rebuilt))
            || cuts_bytes && offer(search, original.without(&all, rebuilt.as_deref()));
        if is_kept {
            made = all;
        }
        is_kept
    });
}

fn nodes_at(depth: usize, file: &Editable<'_>) -> Vec<Cut> {
    let nodes =
        file.nodes().into_iter().filter(|(at, node)| *at == depth && !node.lines.is_empty());
    let cut =
        |node: &Node| Cut { text: file.place(node), replacement: "", bytes: node.span.clone() };
    nodes.map(|(_, node)| cut(node)).collect()
}

/// Leaves out each field, which the parser allows for oddities and optional values.
fn left_out_fields(file: &Editable<'_>) -> Vec<Cut> {
    let fields = file.nodes().into_iter().flat_map(|(_, node)| file.written(node));
    fields.map(|written| Cut { text: written.whole, replacement: "", bytes: 0..0 }).collect()
}

/// Empties each string, and makes each other value 0.
fn plain_fields(file: &Editable<'_>) -> Vec<Cut> {
    let fields = file.nodes().into_iter().flat_map(|(_, node)| file.written(node));
    let cuts = fields.filter_map(|written| {
        let (field, text) = (written.field, written.value);
        let (replacement, bytes) =
            if field.text.starts_with('"') { ("\"\"", field.span.clone()) } else { ("0", 0..0) };
        (field.text != replacement).then_some(Cut { text, replacement, bytes })
    });
    cuts.collect()
}

impl Original {
    fn new(file: &Editable<'_>, bytes: Vec<u8>) -> Self {
        let encoded = guarded(|| file.rebuild([])).unwrap_or_default();
        let mut derived = Vec::new();
        file.tree.walk(&mut |_, node| {
            let fields = node.fields.iter().map(|field| (field.mark, &field.span));
            let marked = fields.chain([(node.mark, &node.span)]);
            derived.extend(marked.filter(|(mark, _)| *mark == Mark::Derived).map(|m| m.1.clone()));
        });
        derived.retain(|span| encoded.get(span.clone()) == bytes.get(span.clone()));
        derived.sort_by_key(|span| span.start);
        Self { bytes, derived }
    }

    /// The file without the bytes of `cuts`, and with the derived bytes of `rebuilt`.
    fn without(&self, cuts: &[Cut], rebuilt: Option<&[u8]>) -> Vec<u8> {
        let end = self.bytes.len();
        let mut gaps: Vec<_> = cuts.iter().map(|cut| cut.bytes.clone()).collect();
        gaps.retain(|gap| !gap.is_empty() && gap.end <= end);
        gaps.sort_by_key(|gap| gap.start);
        let (mut out, mut done) = (Vec::with_capacity(end), 0);
        for gap in gaps.into_iter().chain(std::iter::once(end..end)) {
            let kept = done..gap.start.max(done);
            let shift = kept.start - out.len();
            out.extend_from_slice(&self.bytes[kept.clone()]);
            let later = &self.derived[self.derived.partition_point(|d| d.start < kept.start)..];
            for span in later.iter().take_while(|span| span.end <= kept.end) {
                let moved = span.start - shift..span.end - shift;
                if let Some(new) = rebuilt.and_then(|rebuilt| rebuilt.get(moved.clone())) {
                    out[moved].copy_from_slice(new);
                }
            }
            done = done.max(gap.end);
        }
        out
    }
}
