#pragma once

#include "program.h"

#include <QString>

#include <optional>

namespace qs {

/// Without a `.txt` that an editor has put after another ending: `a.js.txt` gives `a.js`.
QString withoutAddedTxt(const QString &name);

/// By the ending of a file's name, in any letter case, and behind an added `.txt` too.
std::optional<Language> languageOfName(const QString &name);
/// By how the text is written. Unset unless it is clearly one of the two.
std::optional<Language> languageOfText(std::string_view text);

/// `name` as a `Program` has it, with an ending of `language`: in the place of the other
/// language's, or added if it has none.
std::string nameWithEnding(const QString &name, Language language);
/// The same for the language of that text, TypeScript included. It stays as it is if the text is
/// of no clear language.
std::string nameForText(const std::string &name, std::string_view text);

} // namespace qs
