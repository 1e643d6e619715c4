//! The listing of a scene: a line for each section, with a block for the items of its lists.

use std::collections::{HashMap, HashSet};

use opproof_base::listing::{Line, Lister, Parser};
use opproof_base::tree::Mark;
use opproof_base::{ErrorKind, Result};

use super::blocks::{bytes_block, removal, show_trailing};
use super::record;
use crate::install::Library;
use crate::limits;
use crate::model::{END_MARKER, Record, SCENE_HEADER, Scene, SceneEnd, SceneSection, why_unknown};
use crate::tables::{SCENE_SECTIONS, SECTION_LAYOUTS, TRIGGERS, TableId};

pub(crate) fn show(scene: &Scene<'_>, out: &mut Lister<'_>) {
    let library = Library::new(out.site(), out.options());
    let labels = scene.trigger_labels().collect();
    let mut trigger_ids = HashSet::new();
    out.derived("header", 4 + SCENE_HEADER.len());
    for section in &scene.sections {
        let layout = section.layout();
        out.line(layout.name).op(SCENE_SECTIONS.op(section.kind));
        record::show(&section.head, section.name_size(), &library, out);
        if layout.lists.is_empty() {
            continue;
        }
        out.open();
        for (list, items) in section.stored_lists() {
            if list.has_count {
                out.derived(&format!("{} count", list.item), 4);
            }
            for item in items {
                record::show(item, 0, &library, out.line(list.item));
                if layout.name == TRIGGERS {
                    explain_trigger(item, &labels, &mut trigger_ids, &library, out);
                }
            }
        }
        if layout.end_marker.is_some() {
            out.derived("end marker", 4);
        }
        out.close();
    }
    show_end(&scene.end, out);
}

fn explain_trigger(
    trigger: &Record<'_>,
    labels: &HashMap<u32, &[u8]>,
    earlier_ids: &mut HashSet<u32>,
    library: &Library<'_>,
    out: &mut Lister<'_>,
) {
    let id = trigger.number("id").unwrap_or_default();
    if let Some(name) =
        trigger.number("item").and_then(|item| library.card_name(TableId::Items, item as i32))
    {
        out.comment(name);
    }
    if let Some(label) = labels.get(&id) {
        let label = &label[..label.len().min(limits::QUOTED_TEXT_BYTES)];
        out.comment(format_args!("label: {}", library.code_page().lossy(label)));
    }
    if !earlier_ids.insert(id) {
        out.warn("an earlier trigger has this id");
    }
}

fn show_end(end: &SceneEnd<'_>, out: &mut Lister<'_>) {
    match end {
        SceneEnd::Marker { trailing } => {
            out.derived("end marker", 4 + END_MARKER.len());
            show_trailing("bytes after the end marker", trailing, out);
        }
        SceneEnd::Unknown(rest) => {
            let (cause, len) = (why_unknown(rest).unwrap_or_default(), rest.len());
            out.line("unknown").about("opaque section");
            out.warn(format_args!("{cause}; the last {len} bytes are kept as they are")).open();
            out.blob("bytes", rest, Mark::Opaque);
            out.close();
        }
    }
}

pub(crate) fn parse<'a>(listing: &mut Parser<'_>) -> Result<Scene<'a>> {
    let mut scene = Scene::default();
    listing.lines(|listing, line| {
        if scene.end != SceneEnd::default() {
            return Err(line.error(ErrorKind::Syntax, "no line can follow `unknown` or `trailing`"));
        }
        match line.name() {
            "trailing" => {
                scene.end = SceneEnd::Marker { trailing: bytes_block(listing, line)?.into() }
            }
            "unknown" => scene.end = parse_unknown(listing, line)?,
            "remove" => scene.removals.push(removal(listing, line)?.int()?),
            _ => scene.sections.push(parse_section(listing, line, &mut scene.removals)?),
        }
        Ok(())
    })?;
    Ok(scene)
}

fn parse_unknown<'a, 't>(listing: &mut Parser<'t>, line: &mut Line<'t>) -> Result<SceneEnd<'a>> {
    let rest = bytes_block(listing, line)?;
    match why_unknown(&rest) {
        Some(_) => Ok(SceneEnd::Unknown(rest.into())),
        None => Err(line.error(
            ErrorKind::Value,
            "these bytes must start with a section that is not understood",
        )),
    }
}

fn parse_section<'a, 't>(
    listing: &mut Parser<'t>,
    line: &mut Line<'t>,
    removals: &mut Vec<u32>,
) -> Result<SceneSection<'a>> {
    let kind =
        line.name_token().choose("section", SECTION_LAYOUTS.iter().map(|layout| layout.name))?;
    let layout = &SECTION_LAYOUTS[kind];
    let head = record::parse(line, layout.head, &Record::default())?;
    let mut lists = vec![Vec::new(); layout.lists.len()];
    if !lists.is_empty() {
        listing.block(line, |listing, line| {
            if layout.name == TRIGGERS && line.name() == "remove" {
                removals.push(removal(listing, line)?.int()?);
                return Ok(());
            }
            let index =
                line.name_token().choose("line", layout.lists.iter().map(|list| list.item))?;
            let list = &layout.lists[index];
            if !head.meets(list.condition, &head) {
                let message = format!("`{}` is stored only{}", list.item, list.condition);
                return Err(line.error(ErrorKind::Mismatch, message));
            }
            lists[index].push(record::parse(line, list.fields, &head)?);
            Ok(())
        })?;
    }
    let section = SceneSection { kind, head, lists };
    for (list, items) in section.stored_lists().filter(|(list, _)| !list.has_count) {
        let (first, count) = (layout.lists[0].item, section.lists[0].len());
        if items.len() != count {
            let message = format!(
                "each of the {count} `{first}` lines needs one `{}` line, but there are {}",
                list.item,
                items.len()
            );
            return Err(line.error(ErrorKind::Mismatch, message));
        }
    }
    Ok(section)
}
