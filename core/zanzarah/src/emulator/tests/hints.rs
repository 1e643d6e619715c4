//! The answers that the emulator offers to a search of all paths.

use super::*;
use crate::testing::registry;
use crate::testing::{npc, script, table};
use opproof_base::trace::{Answer, Answers, Question, Scenario, explore};

/// Answers as a scenario does, and writes down each question with more than one answer to try.
struct Recorder<A>(A, Vec<String>);

impl<A: Answers> Answers for Recorder<A> {
    fn ask(&mut self, question: &Question<'_>) -> Option<Answer> {
        let (key, offered): (_, Vec<_>) = match *question {
            Question::Holds { .. } | Question::Next { key: "choices", .. } => ("", Vec::new()),
            Question::Next { key, options: offered }
            | Question::Fact { key, candidates: offered } => {
                (key, offered.iter().map(Answer::to_string).collect())
            }
            Question::Draw { distinct, .. } => {
                ("draws", distinct.iter().map(u32::to_string).collect())
            }
            _ => panic!("a new kind of question"),
        };
        self.1.extend((offered.len() > 1).then(|| format!("{key} {}", offered.join(" "))));
        self.0.ask(question)
    }
}

fn offers(format: &str, bytes: &[u8], scenario: &str) -> String {
    let (world, scenario) = (world(game()), Scenario::parse(&lines(scenario)).unwrap());
    let document = registry().find(format).unwrap().decode(bytes, &Default::default()).unwrap();
    let mut recorder = Recorder(scenario.answers(), Vec::new());
    let run = document.start(&scenario, world.site(Path::new(SCRIPT))).unwrap();
    assert_eq!(run.finish(&mut recorder, 100).end, End::Finished);
    recorder.1.join(", ")
}

/// A script, a scenario, and what is offered for each question of its run.
#[rustfmt::skip]
const OFFERS: &[(&str, &str, &str)] = &[
    // The default comes first. If it is tested for, one value that is not comes last.
    ("U.7; endIf; U.-2", "", "npc.modifier 0 -2 7"),
    ("U.0; endIf; U.1; endIf; U.3", "", "npc.modifier 0 1 3 2"),
    ("U.7", "npc.modifier = 1", ""),
    ("V.-1.-1.2; U.7", "", ""),
    ("ifCloseToWaypoint.3", "", "npc.waypoint -1 3"),
    ("changeWaypoint.3.4", "", "npc.waypoint -1 3 0"),
    ("moveSystem.0.1; ifCloseToWaypoint.3", "", "waypoints -1 3, npc.waypoint -1 3"),
    ("beginIf_global.2.5", "", "globals.2 0 5"),
    ("ifNumberOfNpcsIs.2.A4", "", "npcs.000000A4 0 2"),
    ("ifIsWizform.9", "", "target.id 0 9"),
    ("ifPlayerIsClose.1", "", "conditions false true"),
    ("ifPlayerIsClose.0", "", ""),
    ("ifPlayerHasCards.3.0.9", "", "player.items.9 0 3"),
    ("ifPlayerHasCards.0.1.9", "", "player.spells.9 0 1"),
    ("ifPlayerHasCards.1.2.5", "", "player.deck.0 -1 5"),
    ("ifPlayerHasCards.-1.2.5", "", "player.fairies.5 0 1"),
    // What is taken counts only where a second test can follow it.
    ("6.2.0.9; endIf; 9.3.0.9", "", "player.items.9 0 2"),
    ("6.2.0.9; endIf; 9.3.0.9; 9.4.0.9; 9.-1.0.9; 6.1.0.9", "", "player.items.9 0 1 2 9"),
    ("@.0.0", "", "player.pixies 0 5"),
    ("@.0.0; endIf; @.0.0", "", "player.pixies 0 5 15"),
    ("@.1.0", "", "player.deck.0 -1 0"),
    ("@.3.6; endIf; @.2.4", "", "player.other_fairies 0 4"),
    // A fairy that any line asks about counts among all fairies.
    ("@.2.4; endIf; exit; 6.-1.2.5", "", "player.fairies.5 0 1, player.other_fairies 0 4"),
    ("givePlayerCards.1.2.5", "", "player.deck.0 -1 0"),
    ("givePlayerPresent.0", "", "player.deck.0 -1 0"),
    ("5.13; tradingSpell.8.12; tradingItem.3.13; #", "choices = [1]", "player.items.4 0 3 8"),
    ("setupGambling.1.3.0; #", "choices = [1]", "player.items.4 0 10"),
    // Each label in the range, and then the first that is missing.
    ("L.5.5; $.4; $.5; $.6; $.8; $.10", "draws = [0]", "draws 0 1 3 2"),
    ("L.2.5; $.5; $.6; $.7", "", "draws 0 1"),
    ("R.50.1; $.1", "", "draws 0 99"),
    // One entry of each run of equal prizes, and only for the first of the five draws.
    ("B.2.3.0; B.3.1.8; B.1.1.9; #", "choices = [1, 1]; player.items.4 = 10", "draws 0 2 5"),
];

#[test]
fn each_question_offers_the_values_that_lead_to_other_ways() {
    for (text, scenario, expected) in OFFERS {
        assert_eq!(offers("zanzarah-script", &script(text), scenario), *expected, "{text}");
    }
}

#[test]
fn the_tests_of_up_to_32_other_rows_count() {
    let row = |n: u32| {
        let trigger = format!("U.{}; endIf; changeDatabase.{}4", 100 + n, n + 1);
        npc(&format!("{n}4"), [&trigger, "", "", "", ""])
    };
    let rows = table(5, &(0..35).map(row).collect::<String>());
    let tested: String = (100..=132).map(|value| format!(" {value}")).collect();
    assert_eq!(offers("zanzarah-fbs", &rows, "select = '4'"), format!("npc.modifier 0{tested}"));
}

#[test]
fn an_outcome_quotes_its_last_text() {
    let (world, bytes) = (world(game()), script("say.25.0; talk.15; waitForUser; talk.35"));
    let document =
        registry().find("zanzarah-script").unwrap().decode(&bytes, &Default::default()).unwrap();
    let found = explore(&document, &Scenario::default(), world.site(Path::new(SCRIPT))).unwrap();
    assert_eq!(found.outcomes[0].changes, ["last text: 00000015 (Hello)"]);
}
