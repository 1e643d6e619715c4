//! Limits, closed pipes, full disks and Ctrl-C.

#![cfg(unix)]

mod common;

use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

use common::{OPPROOF, Ran, Sandbox};

/// Runs opproof after a line of shell that limits it.
fn run_limited(sandbox: &Sandbox, limit: &str, line: &str) -> Ran {
    let script = format!("{limit}; exec \"$0\" {line}");
    Ran::of(sandbox.command("sh").args(["-c", &script, OPPROOF]), b"")
}

fn run_in_little_memory(sandbox: &Sandbox, line: &str) -> Ran {
    run_limited(sandbox, "ulimit -v 400000", line)
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("huge.aed")).unwrap().set_len(5 << 30).unwrap();
    run_in_little_memory(&sandbox, "decode huge.aed").exits(2).complains("limit on file size");
    run_in_little_memory(&sandbox, "conformance . -j1").exits(1).prints("limit on file size");
}

#[test]
fn a_file_larger_than_the_memory_fails_its_own_case() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("large.aed")).unwrap().set_len(1 << 30).unwrap();
    sandbox.assemble("small.aed", "zanzarah-aed", "");
    run_in_little_memory(&sandbox, "conformance . -j1").exits(1).prints("1 passed, 1 failed");
}

#[test]
fn counts_nesting_and_repeats_meet_their_limits_before_any_memory_is_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("count.aed", [0xFF, 0xFF, 0xFF, 0x7F, 0]);
    run_in_little_memory(&sandbox, "decode count.aed").exits(1).complains("offset 0");

    let nested = r#"{"name":"a","items":["#.repeat(40) + &"]}".repeat(40);
    sandbox.write("deep", format!(r#"{{"version":1,"format":"zanzarah-aed","value":[{nested}]}}"#));
    run_in_little_memory(&sandbox, "encode deep").exits(1).complains("limit on nesting");

    sandbox.write("run", "//! opproof 1 zanzarah-aed\ntrailing 00 times=4000000000");
    run_in_little_memory(&sandbox, "encode run").exits(1).complains("line 2").complains("limit");

    let entry = format!("entry a {{\n{}}}\n", "bytes 00 times=65536\n".repeat(35_000));
    sandbox.write("runs", format!("//! opproof 1 zanzarah-pak\n{entry}{entry}"));
    run_in_little_memory(&sandbox, "encode runs").exits(1).complains("the bytes of a file");
}

#[test]
fn a_graph_that_would_lack_edges_is_refused() {
    let sandbox = Sandbox::new();
    let script = |labels: usize| -> String {
        (0..labels).map(|label| format!("label {label}\ngotoRandomLabel {labels} 0\n")).collect()
    };
    sandbox.assemble("small.zzs", "zanzarah-script", &script(100));
    sandbox.run("graph small.zzs").exits(0).prints("label 99");
    sandbox.assemble("large.zzs", "zanzarah-script", &script(200));
    sandbox.run("graph large.zzs").exits(1).complains("limit on edges for each line, which is 64");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.assemble("long.aed", "zanzarah-aed", &"HeadBoneID 7\n".repeat(20_000));
    let mut command = sandbox.command(OPPROOF);
    command.args(["decode", "long.aed"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_full_disk_leaves_the_old_file_and_nothing_else() {
    // A cap on the size of files makes writes fail midway, as a full disk does.
    const FULL: &str = "trap '' XFSZ; ulimit -f 1";
    let sandbox = Sandbox::new();
    let long = "HeadBoneID 7\n".repeat(1_000);
    sandbox.write("long.txt", &long).write("out/a.aed", "old");
    run_limited(&sandbox, FULL, "encode long.txt -o out/a.aed").exits(2).complains("cannot write");
    assert_eq!(
        (sandbox.text("out/a.aed"), names_in(&sandbox, "out")),
        ("old".into(), vec!["a.aed".into()])
    );

    sandbox.assemble("cases/a.aed", "zanzarah-aed", &long);
    run_limited(&sandbox, FULL, "conformance cases --snapshots snaps --bless").exits(2);
    assert_eq!(names_in(&sandbox, "snaps"), [""; 0]);
}

#[test]
fn ctrl_c_while_blessing_leaves_only_whole_snapshots() {
    common::let_children_hear_ctrl_c();
    let sandbox = Sandbox::new();
    sandbox.assemble("a", "zanzarah-aed", &("HeadBoneID 7\n".repeat(300) + "EffectBoneID 9"));
    let bytes = sandbox.read("a");
    (0..1_000).for_each(|index| _ = sandbox.write(format!("cases/{index}.aed"), &bytes));
    let mut command = sandbox.command(OPPROOF);
    command.args(["conformance", "cases", "--snapshots", "snaps", "--bless", "--jobs", "4"]);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.path("snaps").exists() || names_in(&sandbox, "snaps").len() < 10 {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    sandbox.command("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(matches!(child.wait().unwrap().code(), Some(130 | 0)));
    for name in names_in(&sandbox, "snaps") {
        let is_whole = sandbox.text(&format!("snaps/{name}")).ends_with("EffectBoneID 9\n");
        assert!(name.ends_with(".snap") && is_whole, "{name}");
    }
}

#[test]
fn an_output_file_keeps_its_permissions_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "HeadBoneID 7").write("target.aed", "old");
    fs::set_permissions(sandbox.path("target.aed"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target.aed", sandbox.path("link.aed")).unwrap();
    sandbox.run("encode a.txt -o link.aed").exits(0);
    assert!(sandbox.path("link.aed").is_symlink());
    assert_eq!(sandbox.path("target.aed").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    sandbox.run("decode target.aed").exits(0).prints("HeadBoneID 7");
}

#[cfg(target_os = "linux")]
#[test]
fn sigterm_cleans_up_although_another_signal_is_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zzs", "%\n").write("tool.sh", ": > \"$1\"; sleep 60");
    fs::create_dir(sandbox.path("tmp")).unwrap();
    let tool = format!("sh {} {}", sandbox.path("tool.sh").display(), sandbox.path("up").display());
    let script = format!("trap '' HUP; exec \"$0\" conformance a.zzs --against '{tool}'");
    let mut command = sandbox.command("sh");
    command.args(["-c", &script, OPPROOF]).env("TMPDIR", sandbox.path("tmp"));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.path("up").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let signals = format!("kill -HUP {0}; kill -TERM {0}", child.id());
    sandbox.command("sh").args(["-c", &signals]).status().unwrap();
    assert_eq!((child.wait().unwrap().code(), names_in(&sandbox, "tmp")), (Some(130), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn diff_of_a_dense_table_holds_only_a_part_of_its_tree() {
    let sandbox = Sandbox::new();
    for (folder, delay) in [("old", 1), ("new", 2)] {
        let script = format!("script trigger {{\ndelay.{delay}\n{}}}", "goto.1\n".repeat(50));
        let rows: String =
            (0..3_000).map(|n| format!("row {n}4 {{\nreference 1 0\n{script}\n}}\n")).collect();
        sandbox.assemble(&format!("{folder}/_fb0x05.fbs"), "zanzarah-fbs", &rows);
    }
    // Two whole trees take twice this. The limit counts the heap, and not the program.
    let limit = "ulimit -d 100000; export RAYON_NUM_THREADS=2";
    run_limited(&sandbox, limit, "diff old new").exits(1).prints("changes: 3000 meaning");
}

#[test]
fn of_a_script_with_very_many_functions_the_first_ones_and_the_handlers_are_traced() {
    let sandbox = Sandbox::new();
    let helpers: String = (0..502).map(|number| format!("def f{number}(): pass\n")).collect();
    sandbox.write("scr/py00001a.py", helpers + "def san_use(attachee, triggerer): pass\n");
    sandbox.run("decode scr/py00001a.py").exits(0).complains("the laws trace only handlers");
    sandbox.run("conformance scr --snapshots snaps --bless").exits(0);
    let traces = sandbox.text("snaps/py00001a.py.trace.snap");
    let is_traced = |name| traces.contains(&format!("== {name}\n"));
    assert_eq!(["f499", "f500", "san_use"].map(is_traced), [true, false, true]);
}
