//! `--on slurm`, against stand-ins for Slurm's commands. `.ci/slurm` tests it on the real thing.

use std::process::Command;

use crate::fixture::{Contest, Outcome};
use crate::shards::{ECHO, archive, essence, interrupt, mixed};

/// Runs the tasks at once, but for those that have a file `fate-N`, which holds their state.
const SBATCH: &str = r#"
slurm=$(dirname "$0")
for word; do
    case $word in
        --array=*) array=${word#*=} ;;
        -*) ;;
        *) break ;;
    esac
    echo "$word" >> "$slurm/options"
    shift
done
: > "$slurm/queue"
for range in $(echo "$array" | tr , ' '); do
    index=${range%-*}
    while [ "$index" -le "${range#*-}" ]; do
        if [ -e "$slurm/fate-$index" ]; then state=$(cat "$slurm/fate-$index")
        elif SLURM_ARRAY_TASK_ID=$index SLURM_JOB_ID=7 sh "$@" > /dev/null 2>&1; then state=COMPLETED
        else state=FAILED
        fi
        echo "$index $state" >> "$slurm/queue"
        index=$((index + 1))
    done
done
echo '42;far'"#;
const SQUEUE: &str = r#"cd "$(dirname "$0")"; cat queue; touch asked"#;

fn cluster() -> Contest {
    with_slurm(mixed())
}

fn with_slurm(contest: Contest) -> Contest {
    contest.script("slurm/sbatch", SBATCH).script("slurm/squeue", SQUEUE);
    contest.script("slurm/scancel", r#"echo "$@" > "$(dirname "$0")/cancelled""#);
    contest
}

fn command(contest: &Contest, args: &[&str]) -> Command {
    let mut command = contest.command(args);
    let path = format!("{}:{}", contest.path("slurm").display(), std::env::var("PATH").unwrap());
    command.args(["--on", "slurm", "--shards=4", "--format", "json"]).env("PATH", path);
    command
}

fn on_slurm(contest: &Contest, more: &[&str]) -> Outcome {
    Outcome::of(&mut command(contest, &[ECHO, more].concat()))
}

/// The folder that the judge says to resume.
fn folder(outcome: &Outcome) -> &str {
    outcome.stderr.trim_end().rsplit_once("--resume ").unwrap().1
}

#[test]
fn the_array_gives_the_report_and_status_of_the_unsplit_run() {
    let contest = cluster();
    let outcome = on_slurm(&contest, &["-j", "3", "--sbatch", "--time=5", "--sbatch=-pquick"]);
    assert_eq!(essence(outcome.exits(1).says("4/4 shards done")), essence(&contest.judge(ECHO)));
    let options = contest.read("slurm/options");
    assert!(options.contains("--time=5\n-pquick\n--array=1-4\n"), "{options}");
    assert!(options.contains("--cpus-per-task=3\n"), "{options}");
    let folder = outcome.stderr.lines().next().unwrap().split_once("4 shards in ").unwrap().1;
    assert!(!contest.path(folder).exists());
}

#[test]
fn every_task_of_a_confined_run_is_confined() {
    if !crate::sandbox::is_supported() {
        return;
    }
    let contest = with_slurm(crate::zoo::cases(&[""; 4]));
    contest.write("a.sh", format!("cat '{}'", contest.path("t/0.out").display()));
    let arguments = ["--sandbox", "--tests", "t", "--solution", "a.sh"];
    Outcome::of(&mut command(&contest, &arguments)).gives("RE RE RE RE");
}

#[test]
fn an_array_of_verify_gives_the_findings_of_the_unsplit_run() {
    let contest = with_slurm(archive());
    let outcome = Outcome::of(&mut command(&contest, &["verify", "p", "q"]));
    assert_eq!(essence(outcome.exits(1)), essence(&contest.judge(&["verify"])));
}

#[test]
fn what_the_user_typed_reaches_the_tasks_as_text() {
    let contest = cluster();
    let name = "t'\"; $(touch a) `touch a` *\n#SBATCH --on";
    contest.case(&format!("{name}/1"), "1\n", "1\n");
    let outcome = Outcome::of(&mut command(&contest, &["run", "--tests", name, "--command=cat"]));
    outcome.exits(0).gives("AC");
    assert!(!contest.path("a").exists());
}

#[test]
fn lost_shards_are_named_and_only_they_run_again() {
    let contest = cluster();
    contest.write("slurm/fate-2", "NODE_FAIL").write("slurm/fate-4", "TIMEOUT");
    let lost = on_slurm(&contest, &[]);
    lost.exits(2).says("shards 2,4 of 4 were lost").says("2: NODE_FAIL").says("4: TIMEOUT");
    assert_eq!(lost.stdout, "");

    for index in [2, 4] {
        std::fs::remove_file(contest.path(format!("slurm/fate-{index}"))).unwrap();
    }
    let resumed = on_slurm(&contest, &["--resume", folder(&lost)]);
    assert!(contest.read("slurm/options").contains("--array=2,4\n"));
    assert_eq!(contest.read("ran").lines().count(), 11);
    assert_eq!(essence(&resumed), essence(&contest.judge(ECHO)));
}

#[test]
fn a_report_is_not_trusted_if_its_task_turns_out_to_have_ended_badly() {
    let contest = cluster();
    let squeue = r#"cd "$(dirname "$0")"
        if [ -e asked ]; then state=OUT_OF_MEMORY; else state=COMPLETING; fi
        sed "s/^3 .*/3 $state/" queue; touch asked"#;
    contest.script("slurm/squeue", squeue);
    let outcome = on_slurm(&contest, &[]);
    outcome.exits(2).says("shard 3 of 4 was lost").says("shard 3: OUT_OF_MEMORY");
    contest.script("slurm/squeue", SQUEUE);
    on_slurm(&contest, &["--resume", folder(&outcome)]).exits(1).says(": 1 shard in");
}

#[test]
fn a_run_is_not_resumed_after_a_change_or_in_a_folder_of_the_users() {
    let contest = cluster();
    let lost = on_slurm(contest.write("slurm/fate-2", "CANCELLED"), &[]);
    contest.write("t/3.out", "3\n");
    on_slurm(&contest, &["--resume", folder(&lost)]).exits(2).says("in the cases of `t`");
    on_slurm(&contest, &["--resume", "t"]).exits(2).says("t is not the folder of a Slurm run");
    assert_eq!(contest.read("slurm/options").matches("--array").count(), 1);
}

#[test]
fn a_task_that_cannot_judge_or_sees_other_files_is_lost_with_its_cause() {
    let contest = cluster();
    contest.script("slurm/sbatch", &format!("echo 3 > t/3.out\n{SBATCH}"));
    on_slurm(&contest, &[]).exits(2).says("1-4 of 4 were lost").says("a change in the cases");
    contest.script("slurm/sbatch", &format!("rm t/*\n{SBATCH}"));
    on_slurm(&contest, &[]).exits(2).says("shard 1: FAILED").says("no cases to judge");
}

#[test]
fn a_controller_that_stumbles_is_asked_again_and_a_forgotten_job_has_ended() {
    let contest = cluster();
    contest.write("slurm/fate-3", "RUNNING").script(
        "slurm/squeue",
        r#"cd "$(dirname "$0")"; echo >> calls
        case $(($(wc -l < calls))) in
            1) echo 'Socket timed out' >&2; exit 1 ;;
            2) cat queue ;;
            *) echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1 ;;
        esac"#,
    );
    let outcome = on_slurm(&contest, &[]);
    outcome.exits(2).says("3/4 shards done, 1 running").says("shard 3: no longer in the queue");
}

#[test]
fn ctrl_c_cancels_the_array() {
    let contest = cluster();
    contest.write("slurm/fate-1", "PENDING");
    let outcome = interrupt(&mut command(&contest, ECHO), &contest, "slurm/asked");
    outcome.exits(130).says("cancelled Slurm job 42").says("--resume");
    assert_eq!(contest.read("slurm/cancelled"), "--clusters=far 42\n");
}

#[test]
fn a_refusal_or_the_lack_of_sbatch_is_an_error() {
    let contest = cluster();
    contest.script("slurm/sbatch", "echo 'sbatch: error: invalid partition' >&2; exit 1");
    on_slurm(&contest, &[]).exits(2).says("invalid partition").says("--sbatch");
    let outcome = Outcome::of(command(&contest, ECHO).env("PATH", contest.path("t")));
    outcome.exits(2).says("cannot find `sbatch`");
    contest.run(&["--on", "slurm"]).exits(2).says("--shards");
}
