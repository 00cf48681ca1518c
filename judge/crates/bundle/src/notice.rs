//! Finds the licence notices that must travel with other people's code.

/// Whether a comment is one that its author wants kept.
pub fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    ["copyright", "license", "licence"].iter().any(|word| comment.contains(word))
}
