//! Finds the options under which a record that disagrees would agree as it stands.

use super::replaying::{Reading, ReplayOptions};
use super::transcript::Transcript;
use crate::limits;

impl Transcript {
    /// Each with its value, and each enough by itself.
    pub(crate) fn mending_settings(
        &self,
        reading: &Reading,
        manner: ReplayOptions,
    ) -> Vec<(String, String)> {
        let (rules, mut found) = (&reading.game().rules, Vec::new());
        if reading.fault.is_none() || reading.is_cut_off() || reading.passed_end.is_some() {
            return found;
        }
        let manner = ReplayOptions { notation: Some(reading.notation), ..manner };
        // A long record must be playable a few times over.
        let mut steps_left = limits::CORRECTION_STEPS + 4 * reading.work();
        for (option, value, rules) in rules.neighbours() {
            let readings = self.readings(&rules, manner);
            let Some(other) = readings.iter().flatten().next() else { continue };
            if other.fault.is_none() && !other.has_no_moves() {
                found.push((option.name.text.clone(), value.to_string()));
            }
            let Some(left) = steps_left.checked_sub(other.work()) else { break };
            steps_left = left;
        }
        found
    }
}
