#pragma once

#include <QString>

namespace qs {

/// Escaped rich text, with a paragraph for each line. What stands between backticks is set as code,
/// and lines between two lines of ``` as a block of code. It suits both themes.
QString textWithCode(const QString &text);

} // namespace qs
