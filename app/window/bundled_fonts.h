#pragma once

namespace qs {

/// Lets Qt use the fonts in the folder `fonts` beside the program, where there is one.
void addBundledFonts();

} // namespace qs
