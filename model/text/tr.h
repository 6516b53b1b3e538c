#pragma once

#include <QCoreApplication>

namespace qs {

/// The one translation context of the program.
struct Tr
{
    Q_DECLARE_TR_FUNCTIONS(qs::Tr)
};

} // namespace qs
