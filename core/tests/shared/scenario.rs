//! Scenario files and `--set`.

use opproof_core::limits;
use opproof_core::trace::Scenario;

fn keys(scenario: Scenario) -> String {
    toml::Value::Table(scenario.into()).to_string()
}

#[test]
fn the_common_keys_have_defaults_and_are_checked() {
    let read = |text: &str| {
        let scenario = Scenario::parse(text).unwrap();
        (scenario.is_empty(), scenario.seed(), scenario.max_steps(), scenario.part().is_some())
    };
    assert_eq!(read(""), (true, 0, 10_000, false));
    let all = format!("version = 1\nseed = 5\nmax_steps = {}\nselect = 'a'", limits::STEPS);
    assert_eq!(read(&all), (false, 5, limits::STEPS, true));

    for (text, expected) in [
        ("version = 2", "`version` must be 1, the newest"),
        ("seed = 'a'", "`seed` must be a whole number"),
        ("max_steps = -1", "`max_steps` must be a number from 0 to the limit on steps"),
        (&format!("max_steps = {}", limits::STEPS + 1), "`max_steps` must be"),
        ("draws = [1, 'a']", "`draws` must be a list of whole numbers"),
        ("select = 1", "`select` must be a string"),
        ("a = 1\nb = ", "line 2, column 5: scenario: "),
    ] {
        let error = Scenario::parse(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_assignment_takes_toml_or_a_bare_word() {
    let assigned = |text| Scenario::assignment(text).map(keys).map_err(|error| error.to_string());
    assert_eq!(assigned("a.b=[1, 0x10]").unwrap(), "{ a = { b = [1, 16] } }");
    assert_eq!(assigned("slot=a_b-c/1").unwrap(), r#"{ slot = "a_b-c/1" }"#);
    assert_eq!(assigned("slot").unwrap_err(), "scenario: `slot`: expected KEY=VALUE");
    assert!(assigned("a=[1").unwrap_err().starts_with("scenario: `a=[1`: "));
}

#[test]
fn later_keys_override_earlier_ones_inside_tables_too() {
    let mut scenario = Scenario::parse("version = 1\na = { b = 1, c = 2 }\nd = [1]").unwrap();
    scenario.override_with(&Scenario::parse("a.c = 3\nd = [2]").unwrap());
    scenario.set("a.e.f", true);
    assert_eq!(scenario.get("a.e.f"), Some(&true.into()));
    let expected = "version = 1\nd = [2]\n\n[a]\nb = 1\nc = 3\n\n[a.e]\nf = true\n";
    assert_eq!(scenario.to_string(), expected);
}

#[test]
fn a_games_own_key_is_refused_at_its_line_if_it_came_from_a_file() {
    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Setup {
        frames: u8,
    }
    let mut scenario = Scenario::default();
    scenario.override_with(&Scenario::parse("seed = 1\nframes = 2").unwrap());
    assert_eq!(scenario.setup(), Ok(Setup { frames: 2 }));
    let error = scenario.clone().set("frame", 1).setup::<Setup>().unwrap_err().to_string();
    assert!(error.starts_with("scenario: unknown field `frame`"), "{error}");
    scenario.override_with(&Scenario::parse("seed = 1\n\nframes = 256").unwrap());
    let error = scenario.setup::<Setup>().unwrap_err().to_string();
    assert!(error.starts_with("line 3, column 10: scenario: "), "{error}");
}
