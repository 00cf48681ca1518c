//! Buffered output that `write!` and `writeln!` accept with no trait imported.

use std::fmt::{Arguments, Display};
use std::io::{BufWriter, Write};

use super::Result;

const BUFFER_SIZE: usize = 1 << 16;

/// A buffered writer. In an interactive problem, [`flush`](Output::flush) before each read.
///
/// ```
/// let mut output = solutions::output::Output::new(std::io::stdout());
/// writeln!(output, "{}", 3)?;
/// output.write_row(&[10, 20, 30])?;
/// output.flush()?;
/// # Ok::<(), solutions::Error>(())
/// ```
pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
}

impl Output {
    /// Writes to `sink`, which needs no buffer of its own.
    pub fn new(sink: impl Write + 'static) -> Output {
        Output {
            writer: BufWriter::with_capacity(BUFFER_SIZE, Box::new(sink)),
        }
    }

    /// What `write!` and `writeln!` call.
    pub fn write_fmt(&mut self, text: Arguments<'_>) -> Result<()> {
        Ok(self.writer.write_fmt(text)?)
    }

    /// Writes `text` as it is. Over millions of calls this is much quicker than `write!`.
    #[inline]
    pub fn write_str(&mut self, text: &str) -> Result<()> {
        Ok(self.writer.write_all(text.as_bytes())?)
    }

    /// Writes the values as one line, with a space between them.
    pub fn write_row<T: Display>(&mut self, values: impl IntoIterator<Item = T>) -> Result<()> {
        let mut separator = "";
        for value in values {
            write!(self, "{separator}{value}")?;
            separator = " ";
        }
        writeln!(self)
    }

    /// Sends all that is written so far.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}
