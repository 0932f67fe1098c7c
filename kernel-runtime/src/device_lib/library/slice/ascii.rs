//! Slices of bytes, as ASCII text.

use super::unchecked::{element, mutable};
use kernel_macros::gpu_library;

#[gpu_library(AsciiSliceTwins)]
impl [u8] {
    fn is_ascii(&self) -> bool {
        let mut bits = 0u8;
        for index in 0..self.len() {
            bits |= *element(self, index);
        }
        bits.is_ascii()
    }

    fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        if self.len() != other.len() {
            return false;
        }
        for index in 0..self.len() {
            if !element(self, index).eq_ignore_ascii_case(element(other, index)) {
                return false;
            }
        }
        true
    }

    fn make_ascii_uppercase(&mut self) {
        for index in 0..self.len() {
            mutable(element(self, index)).make_ascii_uppercase();
        }
    }

    fn make_ascii_lowercase(&mut self) {
        for index in 0..self.len() {
            mutable(element(self, index)).make_ascii_lowercase();
        }
    }

    fn trim_ascii_start(&self) -> &[u8] {
        let mut text = self;
        while let [first, rest @ ..] = text
            && first.is_ascii_whitespace()
        {
            text = rest;
        }
        text
    }

    fn trim_ascii_end(&self) -> &[u8] {
        let mut text = self;
        while let [rest @ .., last] = text
            && last.is_ascii_whitespace()
        {
            text = rest;
        }
        text
    }

    fn trim_ascii(&self) -> &[u8] {
        self.trim_ascii_start().trim_ascii_end()
    }
}
