// Writes the manual page and the shell completions into the current folder.

#include "files.h"
#include "manual.h"

int main()
{
    using namespace qs;
    for (const auto &[name, text] :
         {std::pair("queuescope.1", manualPage(QStringLiteral(QUEUESCOPE_VERSION))),
          {"queuescope.bash", bashCompletion()},
          {"_queuescope", zshCompletion()},
          {"queuescope.fish", fishCompletion()}}) {
        saveFile(QLatin1String(name),
                 [bytes = text.toUtf8()](QIODevice &file) { file.write(bytes); });
    }
}
