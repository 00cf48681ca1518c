#!/bin/sh
# One shard of a run of the judge. All that the user typed comes as arguments, never as code.
folder=$1 here=$2 count=$3 judge=$4 command=$5
shift 5
index=$SLURM_ARRAY_TASK_ID
draft=$folder/$index.$SLURM_JOB_ID.draft

exec 2>"$folder/$index.log"
cd "$here" || exit
"$judge" "$command" "--shard=$index/$count" --format=json "$@" >"$draft"
status=$?
# A case that failed is in the report, and is no failure of the task.
if [ "$status" -le 2 ] && [ -s "$draft" ]; then
    exec mv -f "$draft" "$folder/$index.json"
fi
rm -f "$draft"
exit "$status"
