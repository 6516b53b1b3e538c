#include "job_scale.h"

#include "fields.h"
#include "waiting_dialog.h"

namespace qs {

bool JobScale::applies() const
{
    const Scenario &scenario = m_controller.scenario();
    const JobGroups &jobs = scenario.jobs;
    if (!m_controller.bench().showsDocument() || jobs.empty()
        || (m_isDelay && !jobs.largest().serviceMs))
        return false;
    // An import that an earlier version saved shows only by its shape.
    const auto looksImported = [](const JobGroup &group) {
        return group.serviceMs && !group.bypass;
    };
    return scenario.measured.basis != Basis::None || scenario.scale != ScaleSettings()
           || (jobs.size() > 1 && looksImported(jobs[0]) && looksImported(jobs[1]));
}

double JobScale::unscaled() const
{
    const Largest &largest = m_controller.scenario().jobs.largest();
    return m_isDelay ? largest.serviceMs.value_or(0) : largest.sizeBytes;
}

double JobScale::greatest() const
{
    const ScaleSettings &scale = m_controller.scenario().scale;
    return unscaled() * (m_isDelay ? scale.service : scale.size);
}

QString JobScale::describe(double greatest) const
{
    const QString amount = formatValue(greatest, m_isDelay ? Unit::Ms : Unit::Bytes);
    if (greatest == 0 || unscaled() == 0)
        return amount;
    const double factor = greatest / unscaled();
    return factor == 1 ? Tr::tr("up to %1").arg(amount)
                       : Tr::tr("up to %1 (×%2)")
                             .arg(amount, formatNumber(factor, factor < 0.1  ? 3
                                                               : factor < 10 ? 2
                                                                             : 0));
}

void JobScale::scaleTo(double greatest, QWidget *parent) const
{
    JobGroups jobs = m_controller.scenario().jobs;
    double factor = 1;
    if (unscaled() > 0) {
        factor = std::min(greatest / unscaled(), fields::kSizeScale->range.max);
    } else {
        // No factor makes anything of nothing, so every job gets the same.
        runBehindDialog(parent, Tr::tr("Changing the jobs"), [&](const Progress &) {
            JobGroups::Builder changed;
            for (JobGroup group : jobs) {
                (m_isDelay ? group.serviceMs.emplace() : group.sizeBytes) =
                    Distribution::fixed(greatest);
                changed.add(std::move(group));
            }
            jobs = changed.finish();
        });
    }
    m_controller.edit(m_isDelay ? Tr::tr("the change of all delays")
                                : Tr::tr("the change of all sizes"),
                      [&](Scenario &scenario) {
                          scenario.jobs = jobs;
                          (m_isDelay ? scenario.scale.service : scenario.scale.size) = factor;
                      });
}

} // namespace qs
