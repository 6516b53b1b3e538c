#include "mistake.h"

#include "tr.h"

namespace qs {

QString mistakeText(const Mistake &mistake)
{
    return mistake.line > 0 ? Tr::tr("Line %1: %2").arg(QString::number(mistake.line), mistake.text)
                            : mistake.text;
}

} // namespace qs
