//! The loop that both shrinkers run their passes in.

/// Time is up, or the judge was interrupted.
pub struct Stop;
pub type PassResult<T = ()> = Result<T, Stop>;

/// Runs `passes` until none changes `state`. A pass runs only once the cheaper ones before it are
/// stuck.
pub fn until_stuck<S, T: PartialEq>(
    shrinker: &mut S,
    state: fn(&S) -> T,
    passes: &[fn(&mut S) -> PassResult],
) -> PassResult {
    let mut next = 0;
    while let Some(pass) = passes.get(next) {
        let before = state(shrinker);
        pass(shrinker)?;
        next = if state(shrinker) == before { next + 1 } else { 0 };
    }
    Ok(())
}

/// `size`, half of that, and so on down to 1.
pub fn halves(size: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(size), |size| Some(size / 2)).take_while(|&size| size > 0)
}
