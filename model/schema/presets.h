#pragma once

#include "scenario.h"

#include <QStringList>

namespace qs {

/// Presets that belong together: usually a problem, a wrong fix and the right one.
struct Story
{
    QString title;
    QStringList presets;
};

const std::vector<Story> &stories();
QStringList presetNames();

/// Where the preset's file is built in. Throws for an unknown name.
QString presetPath(const QString &name);
Scenario loadPreset(const QString &name);

} // namespace qs
