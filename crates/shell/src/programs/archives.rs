//! An archive holds the content of its members.

use super::call::Call;
use crate::WriteMode;
use crate::shell::Shell;

impl Shell {
    pub(super) fn tar(&mut self, call: &Call<'_>) -> String {
        // The old style, `tar czf`, has no dash and may put `f` before other letters.
        let mut words = call.words.to_vec();
        if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
            let file = if first.contains('f') { "f" } else { "" };
            *first = format!("-{}{file}", first.replace('f', ""));
        }
        let call = Call::new(call.program, call.row, &words);
        let archive = call.values_of("-f --file").pop().unwrap_or("-");
        let folder = call.values_of("-C --directory").pop().unwrap_or(".");
        let members = |shell: &mut Self| {
            shell.change_folder(folder);
            call.operands().iter().map(|member| shell.read(member)).collect()
        };
        if call.has("-c -r -u --create --append") {
            let content = self.subshell(members);
            return self.write(archive, &content, WriteMode::Replace);
        }
        let content = self.read(archive);
        if call.has("-O --to-stdout") {
            return content + &self.subshell(members);
        }
        if call.has("-x --extract") {
            self.write(folder, "", WriteMode::Append);
        }
        self.output_of(call.program)
    }

    pub(super) fn zip(&mut self, call: &Call<'_>) -> String {
        // Every word after `-x` is left out of the archive.
        let kept = call.words.iter().position(|word| word == "-x").unwrap_or(call.words.len());
        let call = Call::new(call.program, call.row, &call.words[..kept]);
        let operands = call.operands();
        let mut operands = operands.iter().skip_while(|operand| **operand == "a");
        let Some(archive) = operands.next() else { return String::new() };
        let content: String = operands.map(|member| self.read(member)).collect();
        self.write(archive, &content, WriteMode::Replace)
    }
}
