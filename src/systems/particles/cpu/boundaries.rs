//! Boundaries: a particle that has gone too far is put back on the surface, and bounces.

use glam::{DVec2, DVec3, DVec4};

use super::super::maps::{GLANCING, Views};
use super::super::scene::{Cuboid, Material, MeshObstacle, Particle, Plane, Scene, Sphere};

/// The nearest piece of a boundary.
struct Surface {
    /// Points to where particles may be.
    normal: DVec3,
    /// Negative on the wrong side.
    distance: f64,
}

/// Applies every boundary in turn. `maps` are the distance maps of the scene's mesh.
pub(in super::super) fn rebound(scene: &Scene, maps: &[DVec4], particle: Particle) -> Particle {
    if particle.age < 0.0 {
        return particle;
    }
    let (boundaries, clearance) = (&scene.boundaries, scene.clearance());
    let particle = boundaries.obstacle.iter().fold(particle, |p, (MeshObstacle { views, .. }, material)| {
        let near = p.position.distance(views.centre) < views.radius + clearance;
        let surface = if near { mapped(views, maps, p.position) } else { None };
        surface.map_or(p, |surface| bounce(p, surface, material, clearance))
    });
    let particle = boundaries.boxes.iter().fold(particle, |p, (cuboid, material)| {
        bounce(p, solid_box(cuboid, p.position), material, clearance)
    });
    let particle = boundaries
        .spheres
        .iter()
        .fold(particle, |p, (sphere, material)| bounce(p, round(sphere, p.position), material, clearance));
    boundaries.planes_and_walls().fold(particle, |p, (Plane { normal, offset }, material)| {
        bounce(p, Surface { normal, distance: normal.dot(p.position) - offset }, &material, clearance)
    })
}

fn bounce(particle: Particle, surface: Surface, material: &Material, clearance: f64) -> Particle {
    let Surface { normal, distance } = surface;
    if distance >= clearance {
        return particle;
    }
    let approach = (-particle.velocity.dot(normal)).max(0.0);
    let impulse = (1.0 + material.restitution) * approach;
    // Friction can stop the sliding, but not reverse it.
    let sliding = particle.velocity.reject_from_normalized(normal);
    let braking = sliding.normalize_or_zero() * sliding.length().min(material.friction * impulse);
    Particle {
        position: particle.position + (clearance - distance) * normal,
        velocity: particle.velocity + impulse * normal - braking,
        ..particle
    }
}

fn round(sphere: &Sphere, point: DVec3) -> Surface {
    let outwards = point - sphere.centre;
    Surface {
        normal: sphere.side * outwards.normalize_or(DVec3::Y),
        distance: sphere.side * (outwards.length() - sphere.radius),
    }
}

fn solid_box(cuboid: &Cuboid, point: DVec3) -> Surface {
    let outwards = point - point.clamp(cuboid.min, cuboid.max);
    if let Some(normal) = outwards.try_normalize() {
        return Surface { normal, distance: outwards.length() };
    }
    let from_centre = point - cuboid.centre();
    let beyond = from_centre.abs() - 0.5 * cuboid.size();
    let axis = beyond.max_position();
    let side = if from_centre[axis] < 0.0 { -1.0 } else { 1.0 };
    Surface { normal: side * DVec3::AXES[axis], distance: beyond[axis] }
}

/// The surface that is nearest along a line of sight: behind the point if some map shows it to be
/// outside the mesh, and else in front of it.
fn mapped(views: &Views, maps: &[DVec4], point: DVec3) -> Option<Surface> {
    let (point, side) = (point - views.centre, views.resolution);
    let mut outside = false;
    let [mut behind, mut in_front]: [Option<(f64, Surface)>; 2] = [None, None];
    for (map, frame) in views.frames.iter().enumerate() {
        let texel = views.project(frame, point).clamp(DVec2::ZERO, DVec2::splat(side as f64 - 1.0));
        let plane = maps[(map * side + texel.y as usize) * side + texel.x as usize];
        let surface = Surface { normal: plane.truncate(), distance: plane.truncate().dot(point) - plane.w };
        let cosine = surface.normal.dot(frame.to_eye);
        let hidden = surface.distance < 0.0;
        outside |= !hidden;
        if hidden || cosine >= GLANCING {
            let (gap, best) =
                (surface.distance.abs() / cosine, if hidden { &mut in_front } else { &mut behind });
            if best.as_ref().is_none_or(|(least, _)| gap < *least) {
                *best = Some((gap, surface));
            }
        }
    }
    if outside { behind } else { in_front }.map(|(_, surface)| surface)
}
