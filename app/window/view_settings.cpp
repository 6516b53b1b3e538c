#include "view_settings.h"

#include "appearance.h"
#include "tr.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kSchemeKey("scheme");
constexpr QLatin1String kMotionKey("reducedMotion");

Scheme savedScheme()
{
    return static_cast<Scheme>(std::clamp(QSettings().value(kSchemeKey).toInt(), 0, 2));
}

void keep(QLatin1String key, const QVariant &value)
{
    QSettings().setValue(key, value);
    ViewSettings::apply();
}

} // namespace

ViewSettings::ViewSettings()
{
    apply();
}

void ViewSettings::apply()
{
    applyScheme(savedScheme());
    setReducedMotion(QSettings().value(kMotionKey).toBool());
}

void ViewSettings::fillMenu(QMenu &menu)
{
    auto *schemes = new QActionGroup(this);
    const QStringList names{Tr::tr("System &colours"), Tr::tr("&Light"), Tr::tr("Dar&k")};
    for (int scheme = 0; scheme < names.size(); ++scheme) {
        QAction *action =
            menu.addAction(names[scheme], this, [scheme] { keep(kSchemeKey, scheme); });
        action->setObjectName(QStringLiteral("scheme%1").arg(scheme));
        schemes->addAction(action)->setCheckable(true);
        action->setChecked(scheme == static_cast<int>(savedScheme()));
    }
    menu.addSeparator();
    QAction *motion =
        menu.addAction(Tr::tr("Reduce &motion"), this, [](bool on) { keep(kMotionKey, on); });
    motion->setObjectName(QStringLiteral("reduceMotion"));
    motion->setCheckable(true);
    motion->setChecked(QSettings().value(kMotionKey).toBool());
}

} // namespace qs
