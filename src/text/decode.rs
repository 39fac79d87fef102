//! The one way in for every file: bytes as people save them, to clean text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Bytes that are looked at to tell the encoding.
const HEAD_BYTES: u64 = 64;
/// Bytes that are looked at to tell the code page, from the first line that is not UTF-8.
const SAMPLE_BYTES: u64 = 1 << 20;

/// How the files begin that people mistake for plain text.
const FOREIGN: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a spreadsheet, a word processor's file or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet or a word processor's file"),
    (b"{\\rtf", "in Rich Text Format"),
    (b"%PDF-", "a PDF"),
    (b"\x1f\x8b", "compressed"),
    (b"\xff\xfe\0\0", "in UTF-32"),
    (b"\0\0\xfe\xff", "in UTF-32"),
];

/// The lines of a stream in UTF-8, UTF-16 or a code page, with any line ending.
pub(crate) struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    longest: usize,
    after_return: bool,
    code_page: Option<&'static Encoding>,
}

impl<'a> Lines<'a> {
    /// A line of more than `longest` bytes is an error, so a stream with no line end is refused.
    pub(crate) fn new(mut input: impl Read + 'a, longest: usize) -> io::Result<Self> {
        let mut head = Vec::new();
        input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if let Some((_, kind)) = FOREIGN.iter().find(|(mark, _)| head.starts_with(mark)) {
            return Err(io::Error::other(format!(
                "it is {kind}; save it as plain text or CSV, in UTF-8"
            )));
        }
        // UTF-16 with no mark shows by its zero bytes, which all fall on one side of each pair.
        let zeros = |from: usize| head.iter().skip(from).step_by(2).filter(|&&it| it == 0).count();
        let (encoding, mark) = Encoding::for_bom(&head).unwrap_or(match (zeros(0), zeros(1)) {
            (0, odd) if odd > head.len() / 16 => (UTF_16LE, 0),
            (even, 0) if even > head.len() / 16 => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        let bytes = Cursor::new(head.split_off(mark)).chain(input);
        let input: Box<dyn BufRead> = if encoding == UTF_8 {
            Box::new(BufReader::new(bytes))
        } else {
            let mut decoder = DecodeReaderBytesBuilder::new();
            Box::new(BufReader::new(decoder.encoding(Some(encoding)).build(bytes)))
        };
        Ok(Lines { input, longest, after_return: false, code_page: None })
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if line[line.len() - length..].contains(&0) {
                return Err(io::Error::other("it is not a text file"));
            }
            if line.len() > self.longest {
                return Err(io::Error::other(format!("a line is over {}", size(self.longest))));
            }
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }

    fn code_page(&mut self, line: &[u8]) -> io::Result<&'static Encoding> {
        if let Some(known) = self.code_page {
            return Ok(known);
        }
        let (mut rest, mut ahead) =
            (std::mem::replace(&mut self.input, Box::new(io::empty())), Vec::new());
        rest.by_ref().take(SAMPLE_BYTES).read_to_end(&mut ahead)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&[line, b"\n", &ahead].concat(), false);
        self.input = Box::new(Cursor::new(ahead).chain(rest));
        Ok(self.code_page.insert(detector.guess(None, Utf8Detection::Deny)))
    }

    fn decode(&mut self, line: Vec<u8>) -> io::Result<String> {
        let text = match String::from_utf8(line) {
            Ok(text) if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) => {
                return Ok(text);
            }
            Ok(text) => text,
            Err(line) => self
                .code_page(line.as_bytes())?
                .decode_without_bom_handling(line.as_bytes())
                .0
                .into(),
        };
        // Old editors end a file with Ctrl-Z.
        Ok(printable(text.trim_end_matches('\x1a')))
    }
}

impl Iterator for Lines<'_> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.read_line().transpose()?.and_then(|line| self.decode(line)))
    }
}

/// The whole of a stream, which may hold at most `limit` bytes of text.
pub fn read_text(input: impl Read, limit: usize) -> io::Result<String> {
    let mut text = String::new();
    for line in Lines::new(input, limit)? {
        text.push_str(&line?);
        text.push('\n');
        if text.len() > limit {
            return Err(io::Error::other(format!("it is over {}", size(limit))));
        }
    }
    Ok(text)
}

pub(crate) fn size(bytes: usize) -> String {
    format!("the limit of {} MB", bytes >> 20)
}

/// Text that is safe to show: control characters would otherwise drive the terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .filter(|c| {
            !matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{ad}')
        })
        .map(|c| match c {
            '\t' | '\n' => c,
            '\u{b}' | '\u{c}' => ' ',
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
            // XML has no such characters.
            '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
            c if c.is_control() => '\u{fffd}',
            c => c,
        })
        .collect()
}

/// The keyboard character that a word processor replaced with `c`.
pub(crate) fn plain(c: char) -> char {
    match c {
        '“' | '”' | '„' => '"',
        '‘' | '’' | '´' => '\'',
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '×' => 'x',
        c if c.is_whitespace() => ' ',
        c => c,
    }
}

#[cfg(test)]
mod tests {
    use super::read_text;

    #[test]
    fn saved_files_read_like_clean_ones() {
        let clean = "game \"Sokusowó\"\nboard\n";
        let utf16 = |order: fn(u16) -> [u8; 2], mark: &str| -> Vec<u8> {
            format!("{mark}{clean}").encode_utf16().flat_map(order).collect()
        };
        for bytes in [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.trim_end().into(),
            b"game \"Sokusow\xf3\"\nboard\n".to_vec(),
            utf16(u16::to_le_bytes, "\u{feff}"),
            utf16(u16::to_be_bytes, "\u{feff}"),
            utf16(u16::to_le_bytes, ""),
            utf16(u16::to_be_bytes, ""),
            format!("{}\x1a", clean.trim_end()).into_bytes(),
        ] {
            assert_eq!(read_text(&bytes[..], 1 << 20).unwrap(), clean);
        }
    }

    #[test]
    fn a_stream_with_no_end_is_refused() {
        for byte in [b'a', b'\n', 0] {
            assert!(read_text(std::io::repeat(byte), 1 << 20).is_err());
        }
    }

    #[test]
    fn a_file_that_is_not_plain_text_is_named_for_what_it_is() {
        for (bytes, kind) in
            [(&b"PK\x03\x04\x14\0"[..], "spreadsheet"), (b"{\\rtf1 F f}", "Rich Text")]
        {
            assert!(read_text(bytes, 1 << 20).unwrap_err().to_string().contains(kind));
        }
    }

    #[test]
    fn escape_codes_are_defused() {
        assert_eq!(read_text(&b"a\x1b[2J"[..], 1 << 20).unwrap(), "a\u{fffd}[2J\n");
    }
}
