//! `str`, as far as its bytes. Every string on a GPU is a constant.

use super::missing::missing_twins;
use kernel_macros::gpu_library;

#[gpu_library(TextTwins)]
impl str {
    fn as_bytes(&self) -> &[u8] {
        intrinsic!(bytes, self)
    }

    fn len(&self) -> usize {
        self.as_bytes().len()
    }

    fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }
}

missing_twins!(MissingTextTwins for [] str {
    (&self): as_ptr_on_gpu bytes_on_gpu chars_on_gpu char_indices_on_gpu split_whitespace_on_gpu
        split_ascii_whitespace_on_gpu lines_on_gpu lines_any_on_gpu encode_utf16_on_gpu trim_on_gpu
        trim_start_on_gpu trim_end_on_gpu trim_left_on_gpu trim_right_on_gpu parse_on_gpu
        is_ascii_on_gpu trim_ascii_start_on_gpu trim_ascii_end_on_gpu trim_ascii_on_gpu
        escape_debug_on_gpu escape_default_on_gpu escape_unicode_on_gpu to_lowercase_on_gpu
        to_uppercase_on_gpu to_ascii_uppercase_on_gpu to_ascii_lowercase_on_gpu;
    (&self, _: impl Sized): is_char_boundary_on_gpu floor_char_boundary_on_gpu
        ceil_char_boundary_on_gpu get_on_gpu get_unchecked_on_gpu split_at_on_gpu
        split_at_checked_on_gpu contains_on_gpu starts_with_on_gpu ends_with_on_gpu find_on_gpu
        rfind_on_gpu split_on_gpu split_inclusive_on_gpu rsplit_on_gpu split_terminator_on_gpu
        rsplit_terminator_on_gpu split_once_on_gpu rsplit_once_on_gpu matches_on_gpu rmatches_on_gpu
        match_indices_on_gpu rmatch_indices_on_gpu trim_matches_on_gpu trim_start_matches_on_gpu
        trim_end_matches_on_gpu trim_left_matches_on_gpu trim_right_matches_on_gpu
        strip_prefix_on_gpu strip_suffix_on_gpu eq_ignore_ascii_case_on_gpu repeat_on_gpu;
    (&self, _: impl Sized, _: impl Sized): slice_unchecked_on_gpu splitn_on_gpu rsplitn_on_gpu
        replace_on_gpu;
    (&self, _: impl Sized, _: impl Sized, _: impl Sized): replacen_on_gpu;
});
