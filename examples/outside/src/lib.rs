//! `steps` is a toy format: the route of a walker, as pairs of a command and its operand.

use opproof::core::listing::{Lister, Parser};
use opproof::core::{
    Behaviour, Dice, Error, ErrorKind, Format, Info, Options, Registry, Result, Row, Setting, Table,
};

/// Only the formats of this repository, since the gate asks for cases of each.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add::<Steps>();
    registry
}

struct Steps;

const NAMES: [&str; 2] = ["walk", "turn"];
const TURN: u8 = 1;

static COMMANDS: Table = Table::new("steps", || {
    (0..).zip(NAMES).map(|(code, name)| Row::new(name, code, Behaviour::Data)).collect()
});

impl Format for Steps {
    type Value<'a> = Vec<[u8; 2]>;

    fn info() -> Info {
        let mut info = Info::new("steps", "The route of a walker", "steps");
        (info.patterns, info.tables) = (&["*.steps"], vec![&COMMANDS]);
        info
    }

    fn decode(bytes: &[u8], _: &Options) -> Result<Vec<[u8; 2]>> {
        let (route, rest) = bytes.as_chunks();
        match route.iter().position(|&[code, _]| usize::from(code) >= NAMES.len()) {
            Some(index) => Err(Error::new(ErrorKind::Value, 2 * index, "unknown command")),
            None if rest.is_empty() => Ok(route.to_vec()),
            None => Err(Error::new(ErrorKind::Truncated, bytes.len(), "the operand is missing")),
        }
    }

    fn encode(route: &Vec<[u8; 2]>, out: &mut Vec<u8>) {
        out.extend(route.as_flattened());
    }

    fn show(route: &Vec<[u8; 2]>, out: &mut Lister<'_>) {
        for &[code, operand] in route {
            let command = COMMANDS.op(code.into());
            out.line(command.name()).op(command).arg("operand", operand).span(1..2).size(2);
            if code == TURN && is_the_long_way(operand) {
                out.warn("turning the other way is shorter");
            }
        }
    }

    fn parse<'a>(listing: &mut Parser<'_>, _: &Options) -> Result<Self::Value<'a>> {
        let mut route = Vec::new();
        listing.lines(|_, line| {
            let code = line.name_token().choose("command", NAMES)?;
            route.push([code as u8, line.arg("an operand")?.int()?]);
            Ok(())
        })?;
        Ok(route)
    }

    fn generate<'a>(dice: &mut Dice<'_>, _: &mut Setting) -> Self::Value<'a> {
        dice.list(0..=8, |dice| [dice.below(NAMES.len()) as u8, dice.u8()])
    }
}

fn is_the_long_way(angle: u8) -> bool {
    angle > 180
}
