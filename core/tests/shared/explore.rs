//! The explorer of all paths, on a machine whose paths can be counted by hand.

use opproof_core::flow::{Flow, FlowNode};
use opproof_core::listing::{Lister, Parser};
use opproof_core::trace::{
    Answer, End, Exploration, Log, Machine, Outside, Run, Scenario, Start, Stop, explore, routes,
};
use opproof_core::{
    Behaviour, Codec, Dice, Format, Info, Options, Result, Row, Setting, Site, Table,
};

/// Each letter is an instruction. `c`, `n`, `f` and `r` skip the next one on their second answer.
struct Letters;

static TABLE: Table = Table::new("letters", || vec![Row::new("letter", 0, Behaviour::Modelled)]);

impl Format for Letters {
    type Value<'a> = &'a [u8];

    fn info() -> Info {
        Info::new("letters", "", "txt")
    }

    fn decode<'a>(bytes: &'a [u8], _: &Options) -> Result<&'a [u8]> {
        Ok(bytes)
    }

    fn encode(_: &&[u8], _: &mut Vec<u8>) {}

    fn show(_: &&[u8], _: &mut Lister<'_>) {}

    fn parse<'a>(_: &mut Parser<'_>, _: &Options) -> Result<&'a [u8]> {
        Ok(b"")
    }

    fn generate<'a>(_: &mut Dice<'_>, _: &mut Setting) -> &'a [u8] {
        b""
    }

    fn start<'v>(program: &'v &[u8], _: &Start<'v>) -> Result<Run<'v>> {
        Ok(Run::new(State { program, next: 0, total: 0 }))
    }

    fn flow(program: &&[u8], _: &Start<'_>) -> Result<Flow> {
        let mut flow = Flow::default();
        flow.nodes.extend((0..program.len()).map(|at| FlowNode::new(at as u32, String::new())));
        Ok(flow)
    }
}

#[derive(Clone, Hash)]
struct State<'v> {
    program: &'v [u8],
    next: usize,
    total: u32,
}

impl Machine for State<'_> {
    fn step(&mut self, outside: &mut Outside<'_>, log: &mut Log) -> Result<(), Stop> {
        let letter = *self.program.get(self.next).ok_or_else(Stop::finished)?;
        log.step(&"test".into(), self.next as u32, TABLE.op(0));
        self.next += 1;
        let choices = [Answer::Int(1), Answer::Int(2)];
        match letter {
            b'c' => self.next += outside.choose("choices", &choices, String::new)?,
            b'n' => self.next += usize::from(outside.number("npc.mood", &[0, 5]) == 5),
            b'f' => self.next += usize::from(outside.holds("flags", 9)),
            b'r' => self.next += usize::from(outside.draw(100, &[0, 50])? >= 50),
            b'2' => self.total += outside.draw(2, &[0, 1])? + 2 * outside.draw(3, &[0, 1, 2])?,
            b'+' => self.total += 1,
            b'<' => self.next = 0,
            b'@' => self.next -= 1,
            b'!' => return Err(Stop::fault("boom")),
            _ => return Err(Stop::finished()),
        }
        Ok(())
    }

    fn outcome(&self) -> Vec<String> {
        vec![self.total.to_string()]
    }
}

fn explored(program: &str, scenario: &str) -> Exploration {
    let document = Codec::of::<Letters>().decode(program.as_bytes(), &Options::default()).unwrap();
    explore(&document, &Scenario::parse(scenario).unwrap(), Site::alone()).unwrap()
}

/// For each outcome, its end, its total and its scenario on one line.
fn outcomes(program: &str, scenario: &str) -> Vec<String> {
    let found = explored(program, scenario);
    assert_eq!(found.exhausted, None);
    let line = |outcome: opproof_core::trace::PathOutcome| {
        let keys = outcome.scenario.to_string().replace("version = 1", "");
        let keys: String = keys.split_whitespace().collect();
        format!("{} {} {keys}", outcome.end, outcome.changes[0]).trim().to_owned()
    };
    let mut lines: Vec<_> = found.outcomes.into_iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn every_kind_of_question_is_answered_both_ways() {
    assert_eq!(outcomes("c!.", ""), ["fault 0 choices=[1]", "finished 0 choices=[2]"]);
    assert_eq!(outcomes("n+.", ""), ["finished 0 [npc]mood=5", "finished 1"]);
    assert_eq!(outcomes("f+.", ""), ["finished 0 flags=[9]", "finished 1"]);
    assert_eq!(outcomes("r+.", ""), ["finished 0 draws=[50]", "finished 1 draws=[0]"]);
}

#[test]
fn the_questions_of_one_step_are_answered_in_every_combination() {
    let totals: Vec<_> = outcomes("2.", "").iter().map(|line| line[9..10].to_owned()).collect();
    assert_eq!(totals, ["0", "1", "2", "3", "4", "5"]);
}

#[test]
fn what_the_scenario_gives_stays_fixed_and_the_rest_is_unreached() {
    assert_eq!(outcomes("n+f+.", "npc.mood = 0\nflags = [9]"), ["finished 1 flags=[9][npc]mood=0"]);
    assert_eq!(outcomes("c<c!.", "choices = [1, 1, 2]").len(), 2);
    let unreached = explored("n+.+", "npc.mood = 5").unreached;
    assert_eq!(unreached.iter().map(|node| node.at).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn equal_states_merge_so_that_loops_end_and_paths_do_not_multiply() {
    assert_eq!(outcomes("c<.", ""), ["finished 0 choices=[2]"]);
    let found = explored(&("c+".repeat(40) + "."), "");
    assert_eq!((found.outcomes.len(), found.exhausted), (41, None));
}

#[test]
fn a_loop_with_no_way_out_is_an_outcome() {
    let found = explored("c@.", "max_steps = 50");
    let ends: Vec<_> = found.outcomes.iter().map(|o| (o.end, o.is_endless)).collect();
    assert_eq!(ends, [(End::Finished, false), (End::Budget, true)]);
    assert_eq!(found.exhausted, None);
}

#[test]
fn a_search_that_hits_its_budget_says_so() {
    assert_eq!(explored("+<", "max_steps = 50").exhausted.unwrap(), "max_steps is 50");
    assert!(explored("2c<.", "").exhausted.unwrap().contains("limit on outcomes"));
}

#[test]
fn routes_run_every_instruction_that_can_be_reached_the_shortest_first() {
    let document = Codec::of::<Letters>().decode(b"cee", &Options::default()).unwrap();
    let found = routes(&document, &Scenario::default(), Site::alone()).unwrap();
    let choices: Vec<_> =
        found.iter().map(|route| route.get("choices").unwrap().to_string()).collect();
    assert_eq!(choices, ["[1]", "[2]"]);
}
