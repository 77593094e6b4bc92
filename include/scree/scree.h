/* Scree: virtualized geometry. This header includes the whole public interface. */
#ifndef SCREE_SCREE_H
#define SCREE_SCREE_H

#include "scree/asset.h"
#include "scree/context.h"
#include "scree/device.h"
#include "scree/image.h"
#include "scree/mesh.h"
#include "scree/render.h"
#include "scree/scene.h"

#endif
