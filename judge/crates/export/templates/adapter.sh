# shellcheck shell=sh
# Makes an output validator of a checker or an interactor. `judge export` wrote it.
#
# `run` sets these, reads this file, calls `interact`, `check` or `compare`, and then `finish`.
#   protocol  how the tools are called: testlib, kattis or ahc
#   scale     the N for which testlib's _pc(N) is the full score
#   scores    none, groups or unbounded
#
# With groups, the arguments start with WORTH and MOST. WORTH is the case's points in this group,
# or `whole` where nothing but the full score passes. MOST is what a tool may give it.

: "${protocol:?}" "${scale:?}" "${scores:?}"
input=$1 answer=$2 feedback=${3%/} worth=whole most=0 points='' share=''
shift 3
# BAPCtools adds the default validator's flags, which testlib would take for the names of files.
if [ "$protocol" != kattis ]; then
    for word; do
        shift
        case $word in
        case_sensitive | space_change_sensitive) ;;
        *) set -- "$@" "$word" ;;
        esac
    done
fi
if [ "$scores" = groups ] && [ $# -ge 2 ]; then
    worth=$1 most=$2
    shift 2
fi
output=$feedback/.output said=$feedback/.stderr printed=$feedback/.stdout
# An interactor must outlive a solution that has stopped reading, to give its verdict.
trap '' PIPE

note() { printf '%s\n' "$1" >>"$feedback/judgemessage.txt"; }

reject() {
    [ $# = 0 ] || note "$1"
    exit 43
}

fail() {
    printf '%s\n' "$1" >&2
    cat "$said" >&2
    exit 1
}

# call TOOL ARGUMENT...
call() {
    tool=$1
    shift
    case $protocol in
    testlib) "$tool" "$@" "$input" "$output" "$answer" ;;
    ahc) "$tool" "$@" "$input" "$output" ;;
    kattis) "$tool" "$input" "$answer" "$feedback/" "$@" ;;
    esac
}

# scan STREAM: notes what the lines on stdin say. It starts no program, so that an interactor's
# rejection is known before the solution can fail because of it.
scan() {
    count=0
    while IFS= read -r line || [ -n "$line" ]; do
        count=$((count + 1))
        [ "$protocol" = kattis ] || [ $count -gt 50 ] || note "$line"
        case $line in
        'ok '* | 'wrong answer '* | 'wrong output format '* | 'FAIL '*) verdict=$line ;;
        'partially correct ('*) part=${part:-${line#*\(}} ;;
        'points '[-+.0-9]*) given=${given:-${line#* }} ;;
        *Score*=*)
            name=${line%%=*}
            case ${name%%Score*}${name#*Score} in
            *[![:space:]]*) ;;
            *) [ "$protocol" != ahc ] || given=${line#*=} ;;
            esac
            ;;
        esac
        first=${first:-$line}
        [ "$1" = stderr ] || continue
        # Runtimes exit 1 or 2 on an uncaught error, which would read as a rejection.
        case $line in
        'Traceback (most recent call last)'* | 'Exception in thread '* | 'Unhandled exception'* | \
            'panic: '* | 'Node.js v'* | 'Error: Os {'* | 'usage: '* | "thread '"*' panicked at '*)
            crashed=yes
            ;;
        *'SyntaxError: '* | *'Syntax error: '* | *'syntax error near '* | *': command not found'* | \
            *'Could not find or load main class'* | *': '[0-9]*': not found' | \
            *': integer expression expected'* | *': Illegal number: '* | 'Segmentation fault'* | \
            *' (core dumped)'* | Aborted | 'Floating point exception' | 'Bus error' | Killed)
            # A message from testlib may quote the solution's output, and so hold anything.
            [ -n "$verdict" ] || crashed=yes
            ;;
        esac
    done
}

# As do checkers that follow another convention, such as CMS's, and always exit 0.
prints_a_rejection() {
    [ -s "$said" ] || [ -s "$printed" ] || return 1
    LC_ALL=C awk -v printed="$printed" '
        FNR == 1 && /^FAIL / { found = 1 }
        FNR == 1 && tolower($0) ~ /^ *(wrong answer|(wa|incorrect)([^a-z0-9]|$))/ { found = 1 }
        FNR == 1 && tolower($0) ~ /^ *(wrong|fail|failed|rejected)[.! ]*$/ { found = 1 }
        FILENAME == printed && NF { words += NF; word = $1 }
        END { exit !(found || (words == 1 && word ~ /^(0|0\.[0-9]*|\.[0-9]+)$/)) }
    ' "$said" "$printed"
}

rule_kattis() {
    [ ! -s "$said" ] || cat "$said" >&2
    if [ -f "$feedback/score.txt" ] || [ -f "$feedback/score_multiplier.txt" ]; then
        [ ! -f "$feedback/score.txt" ] || points=" $(cat "$feedback/score.txt")"
        [ ! -f "$feedback/score_multiplier.txt" ] || share=" $(cat "$feedback/score_multiplier.txt")"
        rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
    fi
    [ "$1" != 43 ] || reject
    [ "$1" = 42 ] || fail "the $tool exited with status $1"
}

rule_ahc() {
    [ "$1" = 0 ] || fail "the $tool exited with status $1"
    [ -n "$given" ] || fail "the $tool printed no line \`Score = N\`"
    points=$given
}

# testlib exits with N, or with 50 + N.
agrees() {
    PART=$part LC_ALL=C awk -v status="$1" '
        BEGIN { n = int(ENVIRON["PART"]); exit !(n % 256 == status || (n + 50) % 256 == status) }'
}

is_first() { [ "${first#partially correct \(}" != "$first" ]; }

# A rejection may quote the solution's output, and so hold anything.
part_is_meant() {
    case $1 in
    0) ;;
    7) [ -z "$given" ] ;;
    [1-48]) is_first && agrees "$1" ;;
    *) is_first || agrees "$1" ;;
    esac
}

rule_testlib() {
    if [ -n "$part" ] && [ -z "$verdict" ] && part_is_meant "$1"; then
        share=${part%%[ \)]*}
        [ -n "$share" ] || fail "the $tool gave no number with \`partially correct\`"
        return
    fi
    case $1 in
    0) ! prints_a_rejection || fail "the $tool exited with status 0, but printed a rejection" ;;
    1 | 2 | 4 | 8) reject ;;
    7)
        [ -n "$given" ] || fail "the $tool exited with status 7, but gave no points"
        points=${given%%[ \)]*}
        ;;
    *) fail "the $tool exited with status $1" ;;
    esac
}

# rule STATUS: returns only if the tool has not rejected the output.
rule() {
    verdict='' first='' part='' given='' crashed=''
    scan stderr <"$said"
    scan stdout <"$printed"
    [ "$1" = 43 ] || [ -z "$crashed" ] || fail "the $tool crashed"
    "rule_$protocol" "$1"
}

read_output() {
    trap 'rm -f "$output"' EXIT
    cat >"$output" || exit 1
}

check() {
    call "$@" <"$output" >"$printed" 2>"$said"
    rule $?
}

interact() {
    : >"$output" && : >"$printed" || exit 1
    call "$@" 2>"$said"
    rule $?
    # A testlib interactor that gives a score has the last word.
    [ "$protocol" != testlib ] || [ -z "$points$share" ] || finish
}

# compare COMPARER INTERACTOR ARGUMENT...: holds what the interactor wrote against the answer.
compare() {
    comparer=$1
    shift
    if [ -s "$answer" ] && [ -s "$output" ]; then
        "$comparer" "$input" "$answer" "$feedback/" <"$output"
        status=$?
        [ $status = 42 ] || exit $status
    elif [ -s "$answer" ] && call "$@" </dev/null >/dev/null 2>&1 && [ ! -s "$output" ]; then
        reject "the interactor wrote nothing, and also accepts a solution that says nothing"
    fi
}

finish() {
    [ -n "$points$share" ] || [ "$scores" = unbounded ] || exit 42
    [ "$protocol" = testlib ] || scale=1
    ruling=$(POINTS=$points SHARE=$share LC_ALL=C awk -v protocol="$protocol" -v scores="$scores" \
        -v scale="$scale" -v worth="$worth" -v most="$most" '
        function say(word) { print word; exit }
        function number(text) {
            gsub(/^[ \t\r\n]+|[ \t\r\n]+$/, "", text)
            if (text !~ /^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/) say("fail")
            return text + 0
        }
        BEGIN {
            points = ENVIRON["POINTS"]; share = ENVIRON["SHARE"]
            if (points != "" && share != "") say("fail")
            if (scores == "unbounded") {
                say(number(points) == 0 && protocol == "ahc" ? "reject" : "points")
            }
            given = share != "" ? number(share) / scale : number(points)
            if (given == 0 && protocol != "kattis") say("reject")
            if (share != "") {
                if (given > 1) say("fail")
                full = given == 1
            } else {
                if (scores == "none") say(protocol == "kattis" ? "fail" : "reject")
                if (most > 0 && given > most + 1e-6) say("fail")
                full = given >= most - 1e-6
                given = worth + 0 > given ? given / worth : 1
            }
            if (full) say("accept")
            if (worth == "whole") say("reject")
            say(sprintf("%.15g", given))
        }')
    case $ruling in
    accept) ;;
    reject) reject ;;
    points) printf '%s\n' "${points# }" >"$feedback/score.txt" || exit 1 ;;
    [0-9]*) echo "$ruling" >"$feedback/score_multiplier.txt" || exit 1 ;;
    *) fail "the score \`$points$share\` is not one that this case can have" ;;
    esac
    exit 42
}
