//! What one run of a compiler gives.

use kernel_support::record::{Reader, Writer};

#[derive(Clone)]
pub struct Image {
    /// What a driver loads: an ELF file, or PTX that ends in a NUL.
    pub code: Vec<u8>,
    /// Empty for AMD, and where nobody can ask for it.
    pub ptx: String,
    pub log: String,
}

impl Image {
    pub fn write(&self, to: &mut Writer) {
        to.bytes(&self.code).text(&self.ptx).text(&self.log);
    }

    pub fn read(from: &mut Reader) -> Option<Self> {
        Some(Self {
            code: from.bytes()?.into(),
            ptx: from.text()?.into(),
            log: from.text()?.into(),
        })
    }

    pub fn without_ptx(self) -> Self {
        Self { ptx: String::new(), ..self }
    }
}
