//! Writes the JSON form of a listing.

use std::fmt::Write;

use super::atom::push_json_string;
use super::{Atom, Head, VERSION};
use crate::Op;
use crate::text::CodePage;

#[derive(Debug)]
pub(super) struct JsonWriter {
    out: String,
    code_page: CodePage,
    /// The named values of the current line, which follow its plain ones.
    named: String,
    has_args: bool,
    /// Whether the current list of lines has an item, so that the next needs a comma.
    has_items: bool,
}

impl JsonWriter {
    /// Writes all that stands before the first line.
    pub(super) fn new(head: &Head, code_page: CodePage) -> Self {
        let mut out = format!("{{\"version\":{VERSION},\"format\":");
        push_json_string(head.format.as_deref().unwrap_or_default(), &mut out);
        let options = serde_json::to_string(&head.options).unwrap_or_default();
        _ = write!(out, ",\"options\":{options}");
        if let Some(part) = &head.part {
            out.push_str(",\"part\":");
            push_json_string(part, &mut out);
        }
        out.push_str(",\"value\":[");
        Self { out, code_page, named: String::new(), has_args: false, has_items: false }
    }

    pub(super) fn start_line(&mut self, name: &str, depth: usize) {
        self.out.push_str(if self.has_items { ",\n" } else { "\n" });
        (0..=depth).for_each(|_| self.out.push(' '));
        self.out.push_str("{\"name\":");
        push_json_string(name, &mut self.out);
        self.has_args = false;
    }

    pub(super) fn arg(&mut self, value: Atom<'_>) {
        self.out.push_str(if self.has_args { "," } else { ",\"args\":[" });
        value.write_json(self.code_page, &mut self.out);
        self.has_args = true;
    }

    pub(super) fn named(&mut self, name: &str, value: Atom<'_>) {
        self.named.push_str(if self.named.is_empty() { ",\"named\":{" } else { "," });
        push_json_string(name, &mut self.named);
        self.named.push(':');
        value.write_json(self.code_page, &mut self.named);
    }

    pub(super) fn end_line(&mut self, opens_block: bool) {
        if self.has_args {
            self.out.push(']');
        }
        if !self.named.is_empty() {
            self.out.push_str(&self.named);
            self.out.push('}');
            self.named.clear();
        }
        self.out.push_str(if opens_block { ",\"items\":[" } else { "}" });
        self.has_items = !opens_block;
    }

    pub(super) fn close_block(&mut self) {
        self.out.push_str("]}");
        self.has_items = true;
    }

    /// Writes all that follows the last line. `shift` is added to the offset of each op.
    pub(super) fn finish(self, ops: &[(Op, usize)], shift: usize) -> String {
        let mut out = self.out + "\n],\"ops\":[";
        for (index, (op, offset)) in ops.iter().enumerate() {
            out.push_str(if index == 0 { "\n {\"table\":" } else { ",\n {\"table\":" });
            push_json_string(op.table().name(), &mut out);
            out.push_str(",\"name\":");
            push_json_string(op.name(), &mut out);
            _ = write!(out, ",\"offset\":{}}}", offset.wrapping_add(shift));
        }
        out + "\n]}\n"
    }
}
