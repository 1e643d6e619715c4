//! Lists items, with their labels and what is wrong with them.

use std::fmt::Write;

use super::labels::Context;
use super::{Labels, instruction, operands};
use crate::model::fault::Fault;
use crate::model::item::{Item, Placed, skipped_bytes};
use crate::model::program::Program;
use crate::model::rom::Map;
use crate::tables::command_set::CommandSet;
use crate::tables::commands::Passage;
use crate::tables::layout::Layout;
use crate::tables::shape::Shape;
use opproof_base::listing::Lister;
use opproof_base::tree::Mark;
use opproof_w65816::Mode;

/// Lists the items of a program, which must come in file order.
pub(crate) struct Printer<'p> {
    program: &'p Program<'p>,
    labels: &'p Labels<'p>,
    /// Those that have not been reported yet.
    faults: &'p [Fault],
    /// How far items are indented from their labels.
    indent: usize,
}

impl<'p> Printer<'p> {
    pub(crate) fn new(program: &'p Program<'p>, labels: &'p Labels<'p>) -> Self {
        Self { program, labels, faults: &program.faults, indent: 1 }
    }

    /// Lists a whole script or spawn list.
    pub(crate) fn file(program: &Program<'_>, out: &mut Lister<'_>) {
        let labels = Labels::of_file(program, &out.options().entries);
        let mut printer = Printer::new(program, &labels);
        program.items.iter().for_each(|placed| printer.item(placed, out));
        printer.report(usize::MAX, out);
    }

    /// Goes on at any `offset`, and passes over the faults before it.
    pub(super) fn go_to(&mut self, offset: usize) {
        let faults = &self.program.faults;
        self.faults = &faults[faults.partition_point(|fault| fault.offset < offset)..];
    }

    /// Lists the `bytes` at `start`, which are some of those of an opaque item.
    pub(super) fn bytes(&mut self, bytes: &[u8], start: usize, out: &mut Lister<'_>) {
        self.indent = 0;
        self.opaque(bytes, start, out);
        self.indent = 1;
    }

    /// Lists opaque bytes that stand in no block.
    pub(crate) fn filler(&mut self, placed: &Placed<'_>, out: &mut Lister<'_>) {
        if let Item::Opaque(bytes) = &placed.item {
            self.bytes(bytes, placed.offset, out);
        }
    }

    pub(crate) fn item(&mut self, placed: &Placed<'_>, out: &mut Lister<'_>) {
        if let Item::Opaque(bytes) = &placed.item {
            self.opaque(bytes, placed.offset, out);
            return;
        }
        self.label(placed.offset, out);
        let (item, commands) = (&placed.item, &self.program.commands);
        let context = self.context(placed);
        out.line(item.name(commands)).size(placed.len());
        match *item {
            Item::Instruction(instruction) => {
                out.op(instruction.opcode.op());
                if instruction.opcode.mode != Mode::Implied {
                    let shown = instruction::Shown { instruction, context };
                    out.arg("operand", format_args!("{shown}")).span(1..placed.len());
                }
            }
            Item::Command(command, _) => _ = out.op(command.op()),
            Item::Data(Shape::Map, _) => {
                if let Some(map) = Map::listed_at(placed.offset) {
                    out.arg("number", format_args!("{map}")).key(map).program(map.part_name());
                }
            }
            _ => {}
        }
        if let Some((layout, values)) = item.operands(commands) {
            fields(layout, values, item.prefix_len(), context, out);
            if item.passage(commands) == Some(Passage::Skip) {
                out.comment(format_args!("on arrival skips {} bytes", skipped_bytes(values)));
            } else if item.is_short_switch(commands) {
                out.comment("the table stops short, where the code of a target begins");
            }
        }
        self.report(placed.offset, out);
    }

    /// An item's line, with labels.
    pub(crate) fn line(&self, placed: &Placed<'_>) -> String {
        let commands = &self.program.commands;
        let operands = operand_text(&placed.item, commands, self.context(placed));
        format!("{} {operands}", placed.item.name(commands)).trim_end().to_owned()
    }

    /// The operands of an item at `address` as a listing has them, but with numbers for labels.
    pub(crate) fn operands(item: &Item<'_>, address: u32, commands: &CommandSet) -> String {
        operand_text(item, commands, Context { address, has_origin: true, labels: None })
    }

    fn context(&self, placed: &Placed<'_>) -> Context<'p> {
        let has_origin = self.program.space.origin.is_some();
        Context { address: placed.address, has_origin, labels: Some(self.labels) }
    }

    /// Lists bytes, breaking them at each label and at each place where a path stopped.
    fn opaque(&mut self, bytes: &[u8], start: usize, out: &mut Lister<'_>) {
        let (mut offset, end) = (start, start + bytes.len());
        while offset < end {
            self.label(offset, out);
            let mut faults = self.faults.iter().map(|fault| fault.offset).peekable();
            // A stop gets a line of its own, as long as a command without its operands.
            let own_line = faults.peek().is_some_and(|&at| at <= offset).then_some(offset + 2);
            let breaks =
                [faults.find(|&at| at > offset), self.labels.next_from(offset + 1), own_line];
            let until = breaks.into_iter().flatten().fold(end, usize::min);
            out.blob("bytes", &bytes[offset - start..until - start], Mark::Opaque);
            self.report(offset, out);
            offset = until;
        }
    }

    fn label(&self, offset: usize, out: &mut Lister<'_>) {
        if let Some(name) = self.labels.at(offset) {
            out.indent(0);
            out.line(&format!("{name}:")).about("label").key(name);
        }
        out.indent(self.indent);
    }

    /// Warns, on the line at hand, of every fault up to `offset`.
    fn report(&mut self, offset: usize, out: &mut Lister<'_>) {
        let (due, later) =
            self.faults.split_at(self.faults.partition_point(|f| f.offset <= offset));
        due.iter().for_each(|fault| _ = out.warn(fault.problem));
        self.faults = later;
    }
}

fn fields(
    layout: &Layout,
    values: &[u32],
    mut start: usize,
    context: Context<'_>,
    out: &mut Lister<'_>,
) {
    for (operand, values) in layout.fields(values).filter(|(_, values)| !values.is_empty()) {
        let end = start + operand.kind.unit() * values.len();
        let shown = operands::Shown { operand, values, context };
        out.named(&operand.name, format_args!("{shown}")).span(start..end);
        start = end;
    }
}

fn operand_text(item: &Item<'_>, commands: &CommandSet, context: Context<'_>) -> String {
    if let Item::Instruction(instruction) = *item {
        return instruction::Shown { instruction, context }.to_string();
    }
    let mut text = String::new();
    let fields = item.operands(commands).into_iter().flat_map(|(layout, all)| layout.fields(all));
    for (operand, values) in fields.filter(|(_, values)| !values.is_empty()) {
        let gap = if text.is_empty() { "" } else { " " };
        _ = write!(text, "{gap}{}={}", operand.name, operands::Shown { operand, values, context });
    }
    text
}
