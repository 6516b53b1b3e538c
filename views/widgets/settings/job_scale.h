#pragma once

#include "controller.h"

class QWidget;

namespace qs {

/// The delays or the sizes of all jobs as one quantity, their greatest. It stands in for the first
/// group's where each group has values of its own, as after an import.
class JobScale
{
public:
    enum class Of : std::uint8_t { Delays, Sizes };

    JobScale(Controller &controller, Of quantity)
        : m_controller(controller), m_isDelay(quantity == Of::Delays)
    {}

    /// Whether the scenario is one to be scaled as a whole.
    bool applies() const;
    double greatest() const;
    /// `up to 2 s (×1.5)`
    QString describe(double greatest) const;
    /// `parent` is for a progress dialog.
    void scaleTo(double greatest, QWidget *parent) const;

private:
    double unscaled() const;

    Controller &m_controller;
    bool m_isDelay;
};

} // namespace qs
