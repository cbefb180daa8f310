//! The files under `recipes/`, which `docs/batch-jobs.md` shows.

use std::fs;

use super::blocks;
use crate::support::{Desk, in_project, says};

#[test]
fn the_manual_shows_each_recipe_as_it_is() {
    let shown = blocks("docs/batch-jobs.md");
    for file in fs::read_dir(in_project("recipes")).unwrap().map(Result::unwrap) {
        let link = format!("(../recipes/{})", file.file_name().display());
        let block = shown.iter().find(|block| block.lead_in.contains(&link)).expect(&link);
        assert_eq!(block.text, fs::read_to_string(file.path()).unwrap());
    }
}

fn desk_with_study(games: u64) -> Desk {
    let desk = Desk::new();
    desk.write(
        "study.toml",
        format!("game = 'amber'\ngames = {games}\nrules.shuffle = [8]\n[sides.a]\n[sides.b]"),
    );
    desk
}

fn gives_the_bytes_of_one_run(desk: &Desk, setting: &str, script: &str) {
    let ran = desk.shell(&format!("{setting} '{}'", in_project(script).display()));
    assert_eq!(ran.status, 0, "{}", ran.err);
    desk.ok("run study.toml --out whole");
    desk.assert_same_csv("whole", "results/study");
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_on_one_machine() {
    gives_the_bytes_of_one_run(&desk_with_study(2_001), "", "recipes/parallel.sh");
}

/// Stands in for `ssh`: each machine is a folder, and the first game played on any of them fails.
const SSH: &str = r#"#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
machine=$1; shift
[ "$1" = -- ] && shift
# Like sshd, set SHELL: without it parallel runs nothing, and reports success.
export HOME=$MACHINES_FOLDER/$machine SHELL=/bin/sh
mkdir -p "$HOME" && cd "$HOME" && PATH=$MACHINES_FOLDER/bin:$PATH exec sh -c "$*"
"#;
const FAILS_ONCE: &str =
    "#!/bin/sh\nmkdir \"$MACHINES_FOLDER/failed\" 2>/dev/null && exit 1\nexec \"$EVENHAND\" \"$@\"\n";

#[test]
#[ignore = "needs GNU parallel and rsync"]
fn gnu_parallel_over_a_stand_in_for_ssh_retries_and_leaves_nothing_in_the_way() {
    let desk = desk_with_study(2_001);
    desk.write("bin/ssh", SSH);
    desk.write("machines/bin/evenhand", FAILS_ONCE);
    let setting = "chmod +x bin/ssh machines/bin/evenhand; export EVENHAND=$(command -v evenhand); \
                   HOME=$PWD PATH=$PWD/bin:$PATH MACHINES_FOLDER=$PWD/machines MACHINES=one,two";
    gives_the_bytes_of_one_run(&desk, setting, "recipes/parallel-ssh.sh");
    assert!(desk.path("machines/failed").exists());
    assert_eq!(desk.shell("find machines -name run.json -o -name study.toml").out, "");
}

#[test]
#[ignore = "needs Slurm, and the right to make namespaces"]
fn a_slurm_array_outlives_its_time_limit_and_a_requeue() {
    let desk = desk_with_study(900_001);
    gives_the_bytes_of_one_run(&desk, "", ".ci/on-slurm");
    for task in ["slurm-1_1.out", "slurm-1_2.out"] {
        says(&desk.read(task), &["Stopped. The games so far are saved", "This is only shard"]);
    }
    let listening = desk.read("cluster/listening");
    assert!(
        !listening.is_empty() && listening.lines().all(|line| line.contains(" 127.0.0.1:")),
        "{listening}"
    );
}
