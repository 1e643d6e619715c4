//! The spellings of other assemblers, and what `encode` says of a listing that may be a slip.

use opproof_base::listing::Source;
use opproof_base::{ErrorKind, Options, Site};

use crate::{
    ORIGIN, SCRIPT, assemble, at, check_refused, codec, decode, hex, try_assemble, with_rows,
};

/// What `encode` says of a listing beside what `decode` says of its bytes, each after its line.
fn doubts(listing: &str, options: &Options) -> Vec<String> {
    let text = listing.replace(" / ", "\n");
    let source = Source::read(&text).unwrap();
    let warnings = codec(SCRIPT).assemble(&source, None, options, Site::alone()).unwrap().warnings;
    warnings.iter().map(|it| format!("{}: {}", it.position().unwrap().line, it.message())).collect()
}

#[test]
fn the_common_spellings_give_the_bytes_that_they_stand_for() {
    for (source, bytes) in [
        ("db $01, 2,-1,%101", "01 02 FF 05"),
        ("DW $1234,1 / dl $123456, $7E:0012 ; a comment", "3412 0100 563412 12007E"),
        ("rtl / a: dw a, a+1 / dl a / db ^a", "6B 0180 0280 018088 88"),
        ("COP #$07 / dw $8026", "0207 2680"),
        ("lda.b $0012 / lda.w $12 / LDA.L $12,X", "A512 AD1200 BF120000"),
        ("lda.w #1 / sep #$20 / lda.b #$0001 / rep.b #$20", "A90100 E220 A901 C220"),
        ("a: lda.w a / lda.l a / jmp.w a", "AD0080 AF008088 4C0080"),
        ("mvn #$12,#$34 / mvp #$12, #$34", "543412 443412"),
        ("a: bge a / BLT a", "B0FE 90FC"),
        ("brk / brk $12 / wdm $12", "0000 0012 4212"),
        ("jsr $929000 / jsr $92:9000 / jsr $9000", "22009092 22009092 200090"),
        ("a: jsr.l a / jmp.l a / jmp $929000 / jmp [$0012]", "22008088 5C008088 5C009092 DC1200"),
    ] {
        assert_eq!(assemble(source), hex(bytes), "{source}");
    }
}

#[test]
fn a_spelling_that_would_lose_bits_is_refused() {
    check_refused("db 1,256", ErrorKind::Range, (1, 6), "does not fit");
    check_refused("a: db a", ErrorKind::Syntax, (1, 7), "a byte");
    check_refused("dw 1,", ErrorKind::Syntax, (1, 6), "a number");
    check_refused("lda.w $7E0012", ErrorKind::Range, (1, 7), "does not fit");
    check_refused("lda.b #1 / rtl", ErrorKind::Mismatch, (1, 1), "A is 16 bits wide");
    check_refused("ldx.l $12", ErrorKind::Syntax, (1, 7), "does not fit");
}

#[test]
fn what_only_asar_reads_is_left_to_asar() {
    let sources =
        ["org $888000", "HIROM", "incsrc \"a.asm\"", "!flag = $26", "lda #!flag", "%m(1)"];
    for source in sources.into_iter().chain(["-", "bra +", ".sub:", "nop : nop", "NOP #6", "a = 1"])
    {
        check_refused(source, ErrorKind::Syntax, (1, 1), "assemble the source with asar");
    }
}

#[test]
fn a_users_command_may_have_the_name_of_a_spelling() {
    assert_eq!(try_assemble(SCRIPT, "db 07", &with_rows("4D db 1")), Ok(hex("024D07")));
}

#[test]
fn a_label_that_is_stored_without_an_origin_gets_a_warning() {
    let absolute = "nop / on_talk callback=t / t: rtl";
    assert!(doubts(absolute, &Options::default())[0].starts_with("2: the listing has no origin"));
    assert!(doubts(absolute, &at(ORIGIN)).is_empty());
    assert!(doubts("t: bra t", &Options::default()).is_empty());
}

#[test]
fn a_choice_table_must_have_the_options_of_its_catalog() {
    let script = |catalog, options, after| {
        format!(
            "choice catalog={catalog} table=c / c: choices cancel=e options={options} / {after}e: rtl"
        )
    };
    check_refused(
        &script(0, "e", "nop / nop / "),
        ErrorKind::Mismatch,
        (2, 4),
        "has 1 option, but",
    );
    for (listing, doubt) in [
        (script(1, "e,e,e", ""), "has 3 options, but catalog 1 offers 2"),
        (script(5, "e,e", "bytes 0102 / "), "has 2 options, but `decode` will read it with 3"),
        (script(5, "e,e,e,e", ""), "has 4 options, but `decode` will read it with 3"),
    ] {
        assert_eq!(
            doubts(&listing, &at(ORIGIN)),
            [format!("2: the choice table at $88:8005 {doubt}")]
        );
    }
    assert!(doubts(&script(0, "e,e", "nop / "), &at(ORIGIN)).is_empty());

    // Where a target ends the table, the bytes themselves show what is wrong.
    let survey = decode(SCRIPT, &assemble(&script(0, "e", "")), &at(ORIGIN)).1;
    assert!(survey.warnings[0].message.starts_with("this choice table is cut short"));
}
