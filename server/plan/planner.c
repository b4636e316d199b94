#include "server/plan/planner.h"

#include "server/plan/builder.h"

#include <assert.h>
#include <string.h>

static bool can_share(const plan *p, int array)
{
    const view *v = &p->problem.views[array];
    return builder_needs_transfer(p, array) && !builder_extent(p, array)->written && !v->reversed &&
           !v->repeated && !v->constant && !v->conjugated && !v->mirrored;
}

static void place_views(plan *p)
{
    for (int array = 0; array < MAX_VIEWS; array++) {
        tile_buffers *r = &p->buffers[array];
        const int index = p->problem.views[array].operand;
        r->alias = NO_OPERAND;
        if (index != NO_OPERAND && !builder_needs_transfer(p, array)) {
            const region *stored = &p->operands[index].extent.region;
            r->tile = (tile){{index, 0, stored->ld}, region_whole(stored)};
        }
        for (int earlier = array - 1; earlier >= 0 && can_share(p, array); earlier--)
            if (p->problem.views[earlier].operand == index && can_share(p, earlier))
                r->alias = earlier;
        if (r->alias != NO_OPERAND)
            p->buffers[r->alias].is_aliased = true;
    }
}

void plan_init(plan *p, const problem *problem, const plan_operand operands[MAX_OPERANDS],
               plan_limits limits)
{
    static void (*const planners[])(plan *) = {
        [FORM_PRODUCT] = plan_product,       [FORM_STREAMING] = plan_streaming,
        [FORM_TRIANGULAR] = plan_triangular, [FORM_UNTILED] = plan_untiled,
        [FORM_WHOLE_CALL] = plan_whole_call, [FORM_VIEWS] = plan_views};
    assert(limits.budget_bytes >= MIN_BUDGET_BYTES);
    memset(p, 0, offsetof(plan, steps));
    p->problem = *problem;
    memcpy(p->operands, operands, sizeof p->operands);
    p->limits = limits;
    if (problem->form == FORM_UNTILED && !plan_suits_untiled(p))
        problem_make_product(&p->problem);
    if (problem->form != FORM_VIEWS)
        place_views(p);
    if (p->problem.form != FORM_NOTHING)
        planners[p->problem.form](p);
    assert(p->workspace_bytes <= limits.budget_bytes ||
           (p->problem.form != FORM_PRODUCT && p->problem.form != FORM_STREAMING));
}
