//! `judge completions`: prints the script with which a shell completes commands and flags.

use clap_complete::Shell;
use judge_load::Workspace;
use judge_model::text::quote;
use judge_model::{Result, Status};

use crate::report;

#[derive(clap::Args)]
#[command(after_help = "For bash, put this in ~/.bashrc: eval \"$(judge completions bash)\"")]
pub struct Args {
    /// The shell to complete for
    #[arg(required_unless_present = "ids")]
    shell: Option<Shell>,
    /// Print the ids of the workspace's problems, which is what the script asks for
    #[arg(long, hide = true)]
    ids: bool,
}

const BASH: &str = r#"
_judge_with_ids() {
    _judge "$@"
    [[ $2 == -* || $3 == --* ]] && return
    local id
    while IFS= read -r id; do
        [[ $id == "$2"* ]] && COMPREPLY+=("$id")
    done < <(judge completions --ids 2>/dev/null)
}
complete -F _judge_with_ids -o bashdefault -o default judge
"#;
const ZSH: &str = r#"
_judge_ids() {
    compadd -- ${(f)"$(judge completions --ids 2>/dev/null)"}
    _default
}
"#;
const FISH: &str = "complete -c judge -a '(judge completions --ids 2>/dev/null)'\n";

pub fn main(args: &Args, mut judge: clap::Command) -> Result<Status> {
    let Some(shell) = args.shell else {
        // An id that a shell would expand is not offered.
        let workspace = Workspace::require()?;
        let ids = workspace.ids().into_iter().filter(|id| quote(id) == *id);
        report::print_plain(&String::from_iter(ids.map(|id| format!("{id}\n"))))?;
        return Ok(Status::Passed);
    };
    // Straight to stdout, the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut judge, "judge", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    report::print_plain(&match shell {
        Shell::Bash => script + BASH,
        Shell::Fish => script + FISH,
        Shell::Zsh => script.split_inclusive('\n').map(with_ids).collect(),
        _ => script,
    })?;
    Ok(Status::Passed)
}

/// A line of the script for zsh, with ids offered where it takes a problem.
fn with_ids(line: &str) -> String {
    match line {
        _ if line.starts_with("#compdef") => line.to_owned() + ZSH,
        _ if line.starts_with("'::id ") || line.contains("::problems ") => {
            line.replace(":_default'", ":_judge_ids'")
        }
        _ => line.to_owned(),
    }
}
