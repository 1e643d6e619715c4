//! How a line of a prototype table or of a script ends.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LineEnd {
    #[default]
    Lf,
    CrLf,
    Cr,
    /// Only the last line can lack an end.
    None,
}

impl LineEnd {
    pub(crate) const ALL: [Self; 4] = [Self::Lf, Self::CrLf, Self::Cr, Self::None];

    /// The line end at the start of `rest`.
    pub(crate) fn at_start(rest: &[u8]) -> Self {
        Self::ALL.into_iter().find(|end| rest.starts_with(end.bytes())).unwrap_or(Self::None)
    }

    pub(crate) fn bytes(self) -> &'static [u8] {
        match self {
            Self::Lf => b"\n",
            Self::CrLf => b"\r\n",
            Self::Cr => b"\r",
            Self::None => b"",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Lf => "lf",
            Self::CrLf => "crlf",
            Self::Cr => "cr",
            Self::None => "none",
        }
    }
}
