//! The coverage gate: what every row and every lint rule must be shown to do.

use opproof_base::game::Game;
use opproof_base::{Behaviour, Op, Registry, Table};

use super::coverage::STOPPED;
use super::mods::LINT_FOLDER;
use super::{Gap, Mark, Results};

/// What the gate misses in the results of a whole run.
pub(crate) fn gaps(results: &Results, registry: &Registry) -> Vec<Gap> {
    let gap = |op: Op| {
        let lacks = lacks(op, results);
        (!lacks.is_empty()).then(|| Gap {
            table: op.table().name().to_owned(),
            row: op.name().to_owned(),
            lacks: lacks.join(", "),
        })
    };
    let of_rows = registry.tables().into_iter().flat_map(Table::ops).filter_map(gap);
    of_rows.chain(registry.games().flat_map(|game| silent_rules(game, results))).collect()
}

fn silent_rules<'a>(game: &'a dyn Game, results: &'a Results) -> impl Iterator<Item = Gap> + 'a {
    let fired = results.fired.get(game.name());
    let names = game.rules().iter().map(|rule| rule.name);
    names.filter(move |name| fired.is_none_or(|fired| !fired.contains(*name))).map(|name| Gap {
        table: format!("{}-lint", game.name()),
        row: name.to_owned(),
        lacks: format!("a case in corpus/FORMAT/{LINT_FOLDER}/ that fires it"),
    })
}

fn lacks(op: Op, results: &Results) -> Vec<String> {
    let (table, row) = (op.table().name(), op.row());
    let marks = results.rows.get(table).and_then(|rows| rows.get(&row.name));
    let ways = results.ways.get(table).and_then(|rows| rows.get(&row.name));
    let has = |mark| marks.is_some_and(|marks| marks.contains(&mark));
    let went = |way: &str| ways.is_some_and(|ways| ways.contains(way));

    let mut lacks = Vec::new();
    if row.behaviour == Behaviour::Stops {
        lacks.extend((!went(STOPPED)).then(|| "a trace that stops at it".to_owned()));
        return lacks;
    }
    lacks.extend((!has(Mark::RoundTripped)).then(|| "a round trip".to_owned()));
    match row.behaviour {
        Behaviour::Data => {}
        _ if !has(Mark::Traced) => lacks.push("a trace".to_owned()),
        Behaviour::Modelled if !has(Mark::Modelled) => lacks.push("a modelled step".to_owned()),
        _ => {
            let missed = row.ways.iter().filter(|way| !went(way));
            lacks.extend(missed.map(|way| format!("a trace that goes `{way}`")));
        }
    }
    lacks
}
