//! Turns CRLF into LF, for Windows, where Git and every runtime in text mode do the reverse.

/// Takes text piece by piece. All the CRs before an LF go, so a second pass changes nothing.
#[derive(Default)]
pub struct LineEnds {
    /// How many CRs the last piece ended in.
    held: usize,
}

impl LineEnds {
    pub fn push(&mut self, mut piece: &[u8], to: &mut Vec<u8>) {
        while let Some(&first) = piece.first() {
            if first == b'\r' {
                self.held += 1;
                piece = &piece[1..];
                continue;
            }
            if first != b'\n' {
                self.finish(to);
            }
            self.held = 0;
            let plain;
            (plain, piece) = piece.split_at(memchr::memchr(b'\r', piece).unwrap_or(piece.len()));
            to.extend_from_slice(plain);
        }
    }

    /// Gives the CRs that no LF has followed.
    pub fn finish(&mut self, to: &mut Vec<u8>) {
        to.resize(to.len() + std::mem::take(&mut self.held), b'\r');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_crs_before_an_lf_go_however_the_text_is_cut() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String =
                (0..rng.usize(..20)).filter_map(|_| rng.choice(['a', '\r', '\n'])).collect();
            let (mut ends, mut plain) = (LineEnds::default(), Vec::new());
            text.as_bytes().chunks(rng.usize(1..8)).for_each(|it| ends.push(it, &mut plain));
            ends.finish(&mut plain);
            let expected = (0..20).fold(text, |text, _| text.replace("\r\n", "\n"));
            assert_eq!(plain, expected.as_bytes());
        }
    }
}
