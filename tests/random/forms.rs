//! Turns bytes into a text, by filling in forms.

/// What `%` and the letter may stand for. The first forms are the simple ones, and the second are used only
/// while there is depth left.
pub type Kind = (char, &'static [&'static str], &'static [&'static str]);

pub struct Writer<'a> {
    bytes: std::slice::Iter<'a, u8>,
    tables: &'a [&'a [Kind]],
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a [u8], tables: &'a [&'a [Kind]]) -> Self {
        Self { bytes: bytes.iter(), tables }
    }

    /// Below `count`, and 0 once the bytes have run out.
    pub fn choose(&mut self, count: usize) -> usize {
        usize::from(self.bytes.next().copied().unwrap_or(0)) % count
    }

    /// `%%` is a per cent sign.
    pub fn fill(&mut self, form: &str, depth: usize) -> String {
        let (mut text, mut characters) = (String::new(), form.chars());
        while let Some(character) = characters.next() {
            match (character == '%').then(|| characters.next().unwrap()) {
                None | Some('%') => text.push(character),
                Some(letter) => text += &self.one(letter, depth),
            }
        }
        text
    }

    fn one(&mut self, letter: char, depth: usize) -> String {
        let kind = self.tables.iter().copied().flatten().find(|kind| kind.0 == letter);
        let (_, simple, deep) = kind.unwrap_or_else(|| panic!("no form for %{letter}"));
        let index = self.choose(simple.len() + if depth == 0 { 0 } else { deep.len() });
        self.fill(simple.iter().chain(*deep).nth(index).unwrap(), depth.saturating_sub(1))
    }
}
