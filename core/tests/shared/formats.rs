//! What every registered format owes the harness, checked on generated values.

use std::collections::BTreeSet;

use opproof_core::laws::{self, Case, Expected};
use opproof_core::tree::{Field, Node};
use opproof_core::{
    Behaviour, Codec, Dice, Document, Generated, Op, Options, Runs, Site, registry,
};

/// Generated files of about `budget` bytes in all, so that large formats get fewer cases.
fn generated(codec: &Codec, most: u64, mut budget: usize) -> impl Iterator<Item = Generated> {
    let files = (0..most).map(|index| codec.generate(&mut Dice::new(&Dice::entropy(7, index))));
    files.take_while(move |file| {
        let had_room = budget > 0;
        budget = budget.saturating_sub(file.bytes.len());
        had_room
    })
}

#[test]
fn generated_files_obey_every_law() {
    for codec in registry().codecs() {
        let plainest = codec.generate(&mut Dice::new(&[]));
        for file in generated(codec, 100, 4 << 20).chain([plainest]) {
            assert_eq!(file.violation, None, "{codec:?}");
            let mut case = Case::new(codec, &file.bytes, &file.setting.options);
            case.scenarios = std::slice::from_ref(&file.setting.scenario);
            assert_eq!(laws::check(&case).violation.map(|v| v.to_string()), None, "{codec:?}");
        }
    }
}

#[test]
fn damaged_files_obey_every_law() {
    for codec in registry().codecs() {
        for (index, mut file) in (0..).zip(generated(codec, 100, 4 << 20)) {
            let entropy = Dice::entropy(8, index);
            let mut dice = Dice::new(&entropy);
            let place = dice.below(file.bytes.len());
            match file.bytes.get_mut(place) {
                Some(byte) if index % 3 > 0 => *byte = dice.u8(),
                _ => file.bytes.truncate(place),
            }
            let mut case = Case::new(codec, &file.bytes, &file.setting.options);
            case.expected = Expected::Anything;
            assert_eq!(laws::check(&case).violation.map(|v| v.to_string()), None, "{codec:?}");
        }
    }
}

#[test]
fn generators_reach_every_row() {
    let registry = registry();
    let decodable = |op: &Op| op.row().behaviour != Behaviour::Stops;
    let formats = || registry.codecs().iter().filter(|codec| !codec.is_suite());
    let tables = formats().flat_map(|codec| &codec.info().tables);
    let mut missing: BTreeSet<Op> =
        tables.flat_map(|table| table.ops()).filter(decodable).collect();
    for codec in formats() {
        for file in generated(codec, 2000, 4 << 20) {
            if !missing
                .iter()
                .any(|op| codec.info().tables.iter().any(|t| t.name() == op.table().name()))
            {
                break;
            }
            for (op, _) in codec.decode(&file.bytes, &file.setting.options).unwrap().survey().ops {
                missing.remove(&op);
                op.table().carrier().map(|carrier| missing.remove(&carrier));
            }
        }
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn trees_account_for_every_byte() {
    /// A block's own span does not count, or any hole in it would be covered.
    fn cover(node: &Node, covered: &mut [bool]) {
        let first_child = node.children.iter().map(|child| child.span.start).min();
        let head = node.span.start..first_child.unwrap_or(node.span.end).max(node.span.start);
        for span in node.fields.iter().map(|field| &field.span).chain([&head]) {
            let bytes = covered.get_mut(span.clone());
            bytes.unwrap_or_else(|| panic!("`{}` lies outside the file", node.text)).fill(true);
        }
        node.children.iter().for_each(|child| cover(child, covered));
    }
    for codec in registry().codecs().iter().filter(|codec| !codec.is_suite()) {
        for file in generated(codec, 50, 1 << 20) {
            let tree =
                codec.decode(&file.bytes, &file.setting.options).unwrap().tree(Site::alone());
            let mut covered = vec![false; file.bytes.len()];
            tree.nodes.iter().for_each(|node| cover(node, &mut covered));
            assert_eq!(covered.iter().position(|covered| !covered), None, "{}", tree.listing);
        }
    }
}

/// Flips a bit on each side of both ends of some fields. If that changes values and nothing else,
/// one of them must say that it lies there.
#[test]
fn a_field_lies_where_its_span_says() {
    /// Each field of a file, with the name and the row of its line. Rows can share a name, as the
    /// addressing modes of one mnemonic do.
    fn fields(codec: &Codec, bytes: &[u8], options: &Options) -> Option<Vec<(String, Field)>> {
        let (tree, mut all) = (codec.decode(bytes, options).ok()?.tree(Site::alone()), Vec::new());
        tree.walk(&mut |_, node| {
            let line = format!("{} {}", node.name, node.op.map_or("", |op| op.name()));
            all.extend(node.fields.iter().map(|f| (line.clone(), f.clone())))
        });
        Some(all)
    }
    let mut misplaced = BTreeSet::new();
    for codec in registry().codecs().iter().filter(|codec| !codec.is_suite()) {
        let mut tried = BTreeSet::new();
        for Generated { mut bytes, setting, .. } in generated(codec, 12, 100 << 10) {
            let old = fields(codec, &bytes, &setting.options).unwrap();
            let is_new = |(_, field): &&(String, Field)| {
                !field.span.is_empty() && tried.insert(field.name.clone())
            };
            let spans = old.iter().filter(is_new).take(12).map(|(_, field)| &field.span);
            let ends = spans.flat_map(|span| {
                [span.start.saturating_sub(1), span.start, span.end - 1, span.end]
            });
            for offset in ends.filter(|&offset| offset < bytes.len()).collect::<BTreeSet<_>>() {
                bytes[offset] ^= 1;
                let new = fields(codec, &bytes, &setting.options).unwrap_or_default();
                bytes[offset] ^= 1;
                let shape = |all: &[(String, Field)]| {
                    Vec::from_iter(
                        all.iter().map(|(line, f)| (line.clone(), f.name.clone(), f.span.clone())),
                    )
                };
                let changed: Vec<_> =
                    old.iter().zip(&new).filter(|(old, new)| old.1.text != new.1.text).collect();
                let is_elsewhere =
                    |field: &Field| !field.span.is_empty() && !field.span.contains(&offset);
                if shape(&old) == shape(&new)
                    && changed.iter().all(|((_, field), _)| is_elsewhere(field))
                {
                    misplaced.extend(
                        changed
                            .iter()
                            .map(|((line, field), _)| format!("{codec:?} {line} {}", field.name)),
                    );
                }
            }
        }
    }
    assert_eq!(misplaced, BTreeSet::new());
}

#[test]
fn the_ops_of_a_part_have_their_offsets_in_the_whole_file() {
    let ops = |document: &Document<'_>| -> BTreeSet<String> {
        let json = document.json();
        let ops =
            json.rsplit_once("\"ops\":[").unwrap().1.lines().filter(|op| op.contains("offset"));
        ops.map(|op| op.trim_end_matches(',').to_owned()).collect()
    };
    for codec in registry().codecs().iter().filter(|codec| codec.info().runs == Runs::Programs) {
        for file in generated(codec, 60, 4 << 20) {
            let whole = codec.decode(&file.bytes, &file.setting.options).unwrap();
            let all = ops(&whole);
            for name in whole.survey().programs {
                let part = whole.select(&name).unwrap();
                assert_eq!(ops(&part).difference(&all).next(), None, "{codec:?} {name}");
            }
        }
    }
}
