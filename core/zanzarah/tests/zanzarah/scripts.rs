//! The listings and dialects of scripts.

use super::*;

#[test]
fn every_dialect_gives_the_stored_form() {
    let stored = b"U.1\n\".0.a005\n8\nk.-2\n.\n7\nC.x_1\nA.13.0\n";
    for dialect in [
        "ifNpcModifierHasValue.1\n    choice.0.a005 // note\nelse\n    removeBehaviour.-2\n    catchWizform\nendIf\nsetModel.\"x_\\x31\"\nplayAnimation.13.0\nEOF\nignored \"",
        "// note\nU.1//note\n\".0.a005\n8\nremoveBehavior.-2\n. // note\n7\nC.x_1\nPLAYANIMATION.Talk0.0",
        "\u{FEFF}ifNpcModifierHasValue 1\r\n    choice 0  a005 // note\r\n\r\nelse\r\nremoveBehaviour -2\r\ncatchWizform\r\nendIf\r\nsetModel x_1\r\nplayAnimation 13 0\r\n",
    ] {
        assert_eq!(encode("script", dialect).unwrap(), stored, "{dialect}");
    }
    assert_eq!(
        encode("script", ";.0.5\n=.3\n\\.1.2.1\n#\n..x").unwrap(),
        b";.0.5\n=.3\n\\.1.2.1\n#\n..x\n"
    );
}

#[test]
fn the_position_of_an_argument_decides_its_base() {
    let script = codec("script").decode(b"2.10.00000010\n", &Options::default()).unwrap();
    let tree = script.tree(Site::alone());
    let meanings: Vec<_> =
        tree.nodes[0].fields.iter().filter_map(|f| f.meaning.as_deref()).collect();
    assert_eq!(meanings, ["10", "00000010"]);
    assert_eq!(listing("script", b"Q.1F\n").split("  //").next(), Some("delay.1F as_is=yes"));
}

#[test]
fn oddities_of_a_script_are_explicit() {
    let listed = listing("script", b"Q.007\r\n\r%\nQ.\n%!\nC.a b\0\0");
    let lines: Vec<_> = listed.lines().filter_map(|line| line.split("  //").next()).collect();
    let expected = [
        "delay.007 end=crlf",
        "blank end=cr",
        "exit",
        "delay.\"\" as_is=yes",
        "raw \"%!\"",
        "setModel.\"a b\" end=none",
        "nuls 2",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn any_short_script_obeys_the_laws() {
    for index in 0..1500 {
        let entropy = Dice::entropy(1, index);
        let alphabet = b"....\n\r\0\"\\;=/ {}-+01CPJMa\xE9\x81";
        listing("script", &Dice::new(&entropy).list(1..=10, |dice| *dice.pick(alphabet)));
    }
}

#[test]
fn the_block_of_a_condition_is_indented_by_one_level() {
    let expected = "\
exit
ifIsWizform.1
    exit
    ifIsWizform.2
    exit
else
    exit
endIf
exit
ifIsWizform.3
nuls 1
";
    assert_eq!(listing("script", b"%\nD.1\n%\nD.2\n%\n8\n%\n7\n%\nD.3\n\0"), expected);
}

#[test]
fn a_long_run_of_nuls_takes_several_lines() {
    assert_eq!(listing("script", &[0; 65_539]), "nuls 65536\nnuls 3\n");
}

#[test]
fn only_a_word_with_other_signs_is_quoted() {
    assert_eq!(listing("script", b"C.a_B-1\nC.a+\n"), "setModel.a_B-1\nsetModel.\"a+\"\n");
}

#[test]
fn an_animation_has_a_name_or_a_number() {
    assert_eq!(
        assemble("script", "A.UseSeaShell.0; A.useseashel.0; q.JumpHigh.0; A.-2.0"),
        b"A.32.0\nA.32.0\nq.40.0\nA.-2.0\n"
    );
    for (given, listed) in [("40", "JumpHigh"), ("41", "41"), ("-1", "-1"), ("run", "Run")] {
        let actor = assemble("aed", &format!("AnimationFilename_Body a {given}"));
        assert_eq!(listing("aed", &actor).split_whitespace().nth(2), Some(listed));
    }
}

#[test]
fn comments_name_the_camera_modes() {
    let named: [(&[i32], _); 9] = [
        (&[0, 99], Some("at a trigger, facing the player")),
        (&[1000, 1006], Some("behind the player")),
        (&[1007], Some("in front of the player")),
        (&[2000, 2005], Some("behind the NPC")),
        (&[2100], Some("following the NPC")),
        (&[3000, 3099], Some("at a trigger, in its direction")),
        (&[4000], Some("facing the NPC")),
        (&[5000, 5099], Some("at a trigger, facing the NPC")),
        (&[-1, 100, 999, 1008, 2006, 2101, 3100, 4001, 5100], None),
    ];
    for (modes, name) in named {
        for mode in modes {
            let listed = listing("script", format!("&.{mode}\n").as_bytes());
            assert_eq!(listed.trim_end().split("  // ").nth(1), name, "{mode}");
        }
    }
}

#[test]
fn a_warning_says_what_is_wrong_with_a_line() {
    for (line, message) in [
        (" goto 1", "goto is a long name, and the game reads only the stored form `K`"),
        ("K1", "junk follows `K` (goto) in place of a dot"),
        ("\t%", "`\\t` is no command"),
        ("%.1", "exit takes no arguments, but has 1"),
        ("J", "talk takes 1 argument (text), but has 0"),
        ("J.15.0.0", "talk takes 1 argument (text), but has 3"),
        ("H.1", "setGlobal takes 2 arguments (variable, value), but has 1"),
        ("K.a", "target must be a whole number of 32 bits, but is `a`"),
        ("J.100000000", "text must be a UID of up to 8 hex digits, but is `100000000`"),
        ("J.", "text must be a UID of up to 8 hex digits, but is ``"),
        ("P.1.-1", "who must be 0, 1 or the UID of an NPC, but is `-1`"),
        ("C.", "actor must be a word, but is ``"),
        ("G.", "arg1 must be a word, but is ``"),
    ] {
        let warnings = decode("script", format!("%\n{line}\n").as_bytes()).survey().warnings;
        let warnings: Vec<_> = warnings.iter().map(|w| (w.offset, &*w.message)).collect();
        assert_eq!(warnings, [(2, message)]);
    }
}

#[test]
fn an_argument_of_no_known_kind_is_a_number_if_it_can_be() {
    let tree = decode("script", b"M.07.x.-1\n").tree(Site::alone());
    let meanings: Vec<_> = tree.nodes[0].fields[..3].iter().map(|f| f.meaning.as_deref()).collect();
    assert_eq!(meanings, [Some("7"), None, Some("-1")]);
}
